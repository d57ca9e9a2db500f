// Bundles the browser's JavaScript. Run in the toolchain folder; prints
// {"scripts": {name: source}, "packages": [folder of each npm package used]}.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const { build } = createRequire(resolve("package.json"))("esbuild");
const boot = (name) => fileURLToPath(new URL(`../boot/${name}`, import.meta.url));

// Parts of PyScript that would each be another request, and that this page has no use for. Its
// Python modules arrive precompiled instead of as strings.
const UNUSED = /(\/plugins|\/stdlib\/pyscript|\/plugins\/codemirror)\.js$/;
const LAZY = /\/(3rd-party\/.*|plugins\/donkey|pyodide_graph)\.js$/;
const trimPyScript = {
  name: "trim-pyscript",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^@webreflection\/idb-map/ }, () => ({ path: boot("memory-storage.js") }));
    onResolve({ filter: LAZY }, () => ({ external: true }));
    onResolve({ filter: UNUSED }, ({ path }) => ({ path, namespace: "unused" }));
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "export default {}" }));
    // Its interpreter is bundled too, so that no script depends on the type that a host gives it.
    onLoad({ filter: /polyscript.esm.interpreters\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const ours = JSON.stringify(boot("interpreter.js"));
      return { contents: source.replace("/* webpackIgnore: true */url", () => ours) };
    });
  },
};

// After loading each of numpy's libraries, Emscripten looks through every symbol that it knows for
// those still undefined. It need only look through the ones that were asked for.
const quickLinking = {
  name: "quick-linking",
  setup({ onLoad }) {
    onLoad({ filter: /pyodide\.asm\.mjs$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8"))
        .replace("if(!rtn){rtn=GOT[symName]=", "$&askedFor[symName]=")
        .replace("var GOTHandler=", "var askedFor={};$&")
        .replace("Object.entries(GOT)", "Object.entries(askedFor)"),
    }));
  },
};

const bundles = {
  "boot.js": { entryPoints: [boot("main.js")], format: "iife" },
  "pyodide.js": { entryPoints: [boot("pyodide.js")], format: "esm", plugins: [quickLinking] },
  // A classic script, since a page opened from disk may not start a module as a worker.
  "worker.js": {
    entryPoints: [boot("worker.js")],
    format: "iife",
    define: { "import.meta.url": "location.href" },
    plugins: [quickLinking],
  },
  "pyscript.js": {
    entryPoints: [boot("pyscript.js")],
    alias: { "@pyscript/core": "./node_modules/@pyscript/core/src/core.js" },
    format: "esm",
    plugins: [trimPyScript],
  },
};

const scripts = {};
const packages = new Set();
for (const [name, options] of Object.entries(bundles)) {
  const { outputFiles, metafile } = await build({
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    logLevel: "error",
    target: ["chrome112", "firefox114", "safari16.4"],
    external: ["node:*", "ws"],
    nodePaths: [resolve("node_modules")],
    ...options,
  });
  scripts[name] = outputFiles[0].text;
  for (const input of Object.keys(metafile.inputs)) {
    const [, folder] = input.match(/.*(node_modules\/(?:@[^/]+\/)?[^/]+)/) ?? [];
    if (folder) packages.add(folder);
  }
}
process.stdout.write(JSON.stringify({ scripts, packages: [...packages].sort() }));
