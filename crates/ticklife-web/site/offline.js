// The service worker, which lets the site start with no network. The build puts `VERSION` and `FILES` before this script.
/* global VERSION, FILES */

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void}} WorkerEvent */

/** Other copies of the site may share its origin, and so its caches. */
const PREFIX = `ticklife ${new URL(".", location.href)} `;
// @ts-expect-error The build declares these.
const [CACHE, NAMES] = /** @type {[string, string[]]} */ ([PREFIX + VERSION, FILES]);

/** @param {string} type @param {(event: WorkerEvent) => void} handle */
function on(type, handle) {
  addEventListener(type, (event) => handle(/** @type {WorkerEvent} */ (event)));
}

async function fillCache() {
  // The browser's own cache may hold files of an older version.
  await (await caches.open(CACHE)).addAll(NAMES.map((name) => new Request(name, { cache: "no-cache" })));
}

async function dropOlderCaches() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
}

/** @param {Request} request @returns {Promise<Response>} */
async function respond(request) {
  const file = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const cached = await caches.match(file, { cacheName: CACHE, ignoreVary: true });
  // Some servers redirect `index.html` to its folder, and a browser refuses such a response to a navigation.
  return cached ? new Response(cached.body, cached) : fetch(request);
}

// A new version takes over only when the last page of the old one has closed, so that no page mixes the two.
on("install", (event) => event.waitUntil(fillCache()));
on("activate", (event) => event.waitUntil(dropOlderCaches()));
on("fetch", (event) => event.request.method === "GET" && event.respondWith(respond(event.request)));
