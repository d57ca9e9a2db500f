// Puts the view that the URL names into <main>. It needs no Python, so reading can start at once.
const main = document.querySelector("main");

function show() {
  const views = [...document.querySelectorAll("noscript[data-view]")];
  const [wanted] = location.hash.slice(1).split("?");
  const view = views.find(({ dataset }) => dataset.view === wanted) ?? views[0];
  if (main.dataset.view !== view.dataset.view) {
    main.innerHTML = view.textContent;
    main.dataset.view = view.dataset.view;
    document.title = `${view.dataset.title} · Bias–Variance Lab`;
    scrollTo(0, 0);
  }
  document.querySelector("nav details").open = false;
  main.dataset.state = document.getElementById("fault").hidden ? "loading" : "error";
  main.dispatchEvent(new Event("navigated"));
}

export function followHash() {
  addEventListener("hashchange", show);
  show();
}
