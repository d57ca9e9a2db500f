// Starts Pyodide from bytes already in memory, on the page or in a worker.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

const INDEX = "https://pyodide.invalid/";
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));

// A pack is one line of JSON, [[path, size], ...], followed by the files' bytes.
export function unpack(FS, pack) {
  let offset = pack.indexOf(10) + 1;
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, offset)))) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, pack.subarray(offset, offset + size), { canOwn: true });
    offset += size;
  }
}

export function startPython(wasm, packs) {
  // With stack switching, which nothing here needs, Pyodide runs each callback on a stack of its
  // own. That is slower, and Chromium now and then reads past the end of one and kills the tab.
  delete WebAssembly.Suspending;
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  return new Promise((resolve, reject) => {
    // Pyodide insists on fetching its two files itself, and hangs if the interpreter fails to start.
    globalThis.fetch = async (url, options) =>
      String(url).startsWith(INDEX) ? new Response(EMPTY_ZIP) : fetch(url, options);
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(wasm, imports).then(
        (instance) => ({ instance, module: wasm }),
        reject,
      );
    loadPyodide({
      indexURL: INDEX,
      packageBaseUrl: INDEX,
      createPyodideModule,
      env: { PYTHONPATH: "/lib/python3.14" },
      lockFileContents: { info, packages: {} },
      fsInit: async (FS) => {
        for (const pack of packs) unpack(FS, pack);
      },
    }).then(resolve, reject);
  }).finally(() => {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}
