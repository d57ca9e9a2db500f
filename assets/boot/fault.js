// A failure that stops Python: say why, and leave the text and default figures readable.
export function showFault(error) {
  console.error(error);
  const fault = document.getElementById("fault");
  if (fault.hidden) {
    const cause = error?.message ?? error;
    fault.textContent = `The labs cannot run, so the figures show default settings only. ${cause}`;
    fault.hidden = false;
  }
  document.querySelector("main").dataset.state = "error";
}
