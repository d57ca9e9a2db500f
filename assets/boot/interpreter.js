// What PyScript imports as its interpreter: the Pyodide that main.js has already begun to start.
export const loadPyodide = () => globalThis.biasvariance.python;
