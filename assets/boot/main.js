// Shows the page at once, then starts PyScript, which runs biasvariance.page.app.
import { showFault } from "./fault.js";
import { keepOffline } from "./offline.js";
import { importPart, partBytes } from "./parts.js";
import { bindShell } from "./shell.js";
import { followHash } from "./views.js";

async function startInterpreter() {
  const [{ startPython }, wasm, ...packs] = await Promise.all([
    importPart("pyodide.js"),
    partBytes("python.wasm").then(WebAssembly.compile),
    partBytes("python.pack"),
    partBytes("app.pack"),
  ]);
  return startPython(wasm, packs);
}

async function start() {
  if (typeof WebAssembly !== "object" || typeof DecompressionStream !== "function") {
    throw new Error(
      "This browser has no WebAssembly, or is too old. Use Chrome 112, Firefox 114, Safari 16.4 " +
        "or later, and turn off Lockdown Mode for this page.",
    );
  }
  const python = startInterpreter();
  globalThis.biasvariance = { python, partBytes, showFault };
  await Promise.all([python, importPart("pyscript.js")]);
}

followHash();
bindShell();
keepOffline();
addEventListener("unhandledrejection", (event) => showFault(event.reason));
start().catch(showFault);
