// Runs FOLDER/script.py in Pyodide with FOLDER as /work. Run in the toolchain folder.
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { loadPyodide } = createRequire(resolve("package.json"))("pyodide");
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/work", process.argv[2]);
try {
  pyodide.runPython("import runpy; runpy.run_path('/work/script.py', run_name='__main__')");
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
