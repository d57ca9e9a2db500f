// Folding and unfolding, which must work even where Python does not.
const main = document.querySelector("main");
const contents = document.querySelector("nav details");

function onClick({ target }) {
  if (!contents.contains(target) || target.closest("a")) contents.open = false;
  const explain = target.closest("[data-explain]");
  if (explain) {
    const shown = explain.getAttribute("aria-pressed") !== "true";
    explain.setAttribute("aria-pressed", shown);
    for (const help of main.querySelectorAll(".control > small")) help.hidden = !shown;
  }
}

function onKey({ key }) {
  if (key === "Escape" && contents.open) {
    contents.open = false;
    contents.querySelector("summary").focus();
  }
}

function unfoldForPrinting() {
  const folded = main.querySelectorAll("[data-lab] details:not([open])");
  for (const details of folded) details.open = true;
  const fold = () => {
    for (const details of folded) details.open = false;
  };
  addEventListener("afterprint", fold, { once: true });
}

export function bindShell() {
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  addEventListener("beforeprint", unfoldForPrinting);
  addEventListener("hashchange", () => contents.removeAttribute("open"));
  // Left open, the menu would cover whatever the keyboard reaches next.
  main.addEventListener("focusin", () => contents.removeAttribute("open"));
}
