// Has the service worker keep the site, but only once the first result is in.
const main = document.querySelector("main");
const say = (text) => {
  document.getElementById("offline").textContent = text;
};

async function register() {
  const { serviceWorker } = navigator;
  if (serviceWorker.controller) {
    serviceWorker.oncontrollerchange = () => say("A newer version is saved. Reload to use it.");
  }
  await serviceWorker.register("service-worker.js");
  await serviceWorker.ready;
  say("Saved on this device: it now works offline.");
}

export function keepOffline() {
  if (!document.querySelector("link[rel=manifest]")) return;
  const observer = new MutationObserver(() => {
    if (main.dataset.state !== "done") return;
    observer.disconnect();
    // Plain http, private windows and sandboxed frames have no service workers. The labs need none.
    register().catch(() => say("This browser will not keep the site for offline use."));
  });
  observer.observe(main, { attributeFilter: ["data-state"] });
}
