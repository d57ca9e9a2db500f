// Downloads that show their progress, and that give up when nothing at all arrives.
const PATIENCE = 30; // Seconds. Shared, because a slow line may serve one file while others wait.

// A reload must not be answered with a damaged copy that the browser has kept.
const cache =
  performance.getEntriesByType("navigation")[0]?.type === "reload" ? "no-cache" : "default";

const active = new Set();
let expected = 0;
let received = 0;
let watchdog;

function arrived(bytes) {
  received += bytes;
  const megabytes = (count) => (count / 1e6).toFixed(1);
  document.querySelector("#loading progress").value = received / expected;
  document.querySelector("#loading span").textContent =
    `${megabytes(received)} of ${megabytes(expected)} MB`;
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    const stalled = new DOMException(`nothing came for ${PATIENCE} seconds`, "TimeoutError");
    for (const controller of active) controller.abort(stalled);
  }, 1000 * PATIENCE);
}

// Resolves to whatever `read` makes of the file's stream.
export async function download({ address, size }, read) {
  const controller = new AbortController();
  active.add(controller);
  expected += size;
  arrived(0);
  let count = 0;
  let cutShort = false;
  try {
    const response = await fetch(address, { cache, signal: controller.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        count += chunk.length;
        arrived(chunk.length);
        stream.enqueue(chunk);
      },
      flush() {
        cutShort = count < size;
      },
    });
    return await read(response.body.pipeThrough(counter)).catch(() => {
      throw new Error(cutShort ? `only ${count} of ${size} bytes came` : "it cannot be unpacked");
    });
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    active.delete(controller);
  }
}
