// Measurements taken inside the page, so that the driver's round trips are not counted.
(() => {
  const main = () => document.querySelector("main");
  // An urgent task, posted from a frame, runs straight after that frame's painting.
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => scheduler.postTask(resolve, { priority: "user-blocking" })),
    );
  const changed = (target, options, wanted = () => true) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!wanted()) return;
        observer.disconnect();
        resolve(performance.now());
      });
      observer.observe(target, options);
    });
  const ended = () => ["done", "error"].includes(main()?.dataset.state);
  const finished = () =>
    changed(document, { subtree: true, attributeFilter: ["data-state"] }, ended);
  const longTasks = [];
  new PerformanceObserver((list) => {
    longTasks.push(...list.getEntries().map((entry) => entry.duration));
  }).observe({ type: "longtask" });

  globalThis.probes = {
    firstResult: finished(),
    takeLongTasks: () => longTasks.splice(0),

    async follow(fragment) {
      const start = performance.now();
      const end = finished();
      location.hash = fragment;
      return ((await end) - start) / 1000;
    },

    // Seconds from moving a slider until the frame that shows its first numbers has been painted.
    async slide(name, share) {
      const slider = document.querySelector(`[data-control="${name}"] [type="range"]`);
      const before = slider.value;
      await new Promise(requestAnimationFrame); // Real input arrives at the start of a frame.
      slider.value = Number(slider.min) + share * (slider.max - slider.min);
      if (slider.value === before) return null;
      const drawn = changed(document.querySelector('[data-part="headline"]'), { childList: true });
      const start = performance.now();
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await drawn;
      await painted();
      return (performance.now() - start) / 1000;
    },

    async python(source) {
      return (await globalThis.biasvariance.python).runPython(source);
    },

    // WebAssembly's heap never shrinks, so its size is also its peak.
    async memory() {
      const python = await globalThis.biasvariance.python;
      return python._module.HEAP8.length + performance.memory.usedJSHeapSize;
    },
  };
})();
