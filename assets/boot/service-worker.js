// Keeps one whole version of the site. The build puts `self.build = {version, files}` above this,
// where `files` gives the integrity hash of every file but the page, by address.
const { version, files } = self.build;
const HOME = self.registration.scope;
const PAGE = `${HOME}index.html`;
const PREFIX = `biasvariance ${HOME} `; // Other copies of the site may share this origin.
const CACHE = PREFIX + version;

const kept = (address, cacheName) => caches.match(address, { cacheName, ignoreVary: true });

async function fetchFile(address, integrity) {
  const whole = (cache) => fetch(address, { integrity, cache });
  return whole("force-cache").catch(() => whole("reload"));
}

async function fetchPage() {
  // Hosts may add to a page, so it is known by the version at its end, not by a hash.
  const html = await (await fetch(PAGE, { cache: "no-cache" })).text();
  if (!html.includes(version)) throw new Error("The host has another version of the page.");
  return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

// If any file fails, so does the installation, and the previous version carries on.
async function install() {
  const entries = await Promise.all([
    fetchPage().then((page) => [PAGE, page]),
    ...Object.entries(files).map(async ([address, integrity]) => [
      address,
      await fetchFile(address, integrity),
    ]),
  ]);
  const cache = await caches.open(CACHE);
  await Promise.all(entries.map(([address, response]) => cache.put(address, response)));
  await self.skipWaiting();
}

// The latest earlier version stays, because a tab that is still open may ask for more of its files.
async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request, address) {
  const copy = await kept(address === HOME ? PAGE : address, CACHE);
  const hashed = address.startsWith(`${HOME}lab-files/`);
  return copy ?? (hashed ? await kept(address) : undefined) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  const path = address.slice(HOME.length);
  const ours = ["", "index.html"].includes(path) || path in files || path.startsWith("lab-files/");
  if (address.startsWith(HOME) && ours) event.respondWith(answer(event.request, address));
});
