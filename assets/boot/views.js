// Puts the view that the URL names into <main>. It needs no Python, so reading can start at once.
const main = document.querySelector("main");

function show(event) {
  const views = [...document.querySelectorAll("noscript[data-view]")];
  const [, wanted, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const view = views.find(({ dataset }) => dataset.view === wanted) ?? views[0];
  const changed = main.dataset.view !== view.dataset.view;
  if (changed) {
    main.innerHTML = view.textContent;
    main.dataset.view = view.dataset.view;
    document.title = `${view.dataset.title} · Bias–Variance Lab`;
    for (const link of document.querySelectorAll("nav .contents a")) {
      link.ariaCurrent = link.hash === `#${view.dataset.view}` ? "page" : null;
    }
  }
  document.querySelector("body > dialog").close();
  if (arrange(new URLSearchParams(query)) || changed) {
    scrollTo(0, 0);
    if (event) focusHeading();
  }
  main.dataset.state = document.getElementById("fault").hidden ? "loading" : "error";
  main.dispatchEvent(new Event("navigated"));
}

// Applies a lab's `view` and `hide` keys, which Python validates. Returns whether `view` changed.
function arrange(query) {
  const { dataset } = document.documentElement;
  const before = dataset.layout;
  const lab = main.querySelector(":scope > [data-lab]");
  dataset.layout = (lab && query.get("view")) || "page";
  const hidden = query.get("hide")?.split(",") ?? [];
  for (const control of lab?.querySelectorAll("[data-control]") ?? []) {
    control.hidden = hidden.includes(control.dataset.control);
  }
  return dataset.layout !== before;
}

// Tells a screen reader where it now is, and starts the tab order from there.
function focusHeading() {
  const heading = main.querySelector("h1") ?? main;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

export function followHash() {
  addEventListener("hashchange", show);
  show();
}
