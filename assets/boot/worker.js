// A second Python, for work that may be long. biasvariance.page.worker starts it and talks to it.
import "./classic-worker.js";
import { startPython, unpack } from "./pyodide.js";

const crashed = (error) => postMessage({ crashed: String(error?.message ?? error) });
addEventListener("unhandledrejection", ({ reason }) => crashed(reason));

async function start({ wasm, packs, touchPoints }) {
  navigator.maxTouchPoints ??= touchPoints; // Pyodide tells an iPad by this, which workers lack.
  const python = await startPython(await WebAssembly.compile(wasm), packs);
  // WebKit ends a worker only while it runs JavaScript. Polling this makes an endless loop do so.
  python.setInterruptBuffer(new Uint8Array(1));
  return { FS: python.FS, receive: python.pyimport("biasvariance.worker.server").receive };
}

let started;
addEventListener("message", async ({ data }) => {
  started ??= start(data);
  const { FS, receive } = await started;
  if (data.pack) unpack(FS, data.pack);
  receive(data.order, data.table);
});
