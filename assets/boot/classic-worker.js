// Pyodide refuses a worker whose importScripts works, since it would import its other half there.
// Here both halves are bundled. This must run before Pyodide's own module does.
self.importScripts = () => {
  throw new Error("Nothing can be imported into this worker.");
};
