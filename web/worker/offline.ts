// The service worker. It keeps one whole release, and older ones for as long as a tab may use them.

declare const self: ServiceWorkerGlobalScope;
/** Both are filled in by scripts/release. */
declare const RELEASE: string;
declare const FILES: string;

/** After this long the network counts as down. */
const PATIENCE_MS = 2500;

const home = self.registration.scope;
const prefix = `formwork:${new URL(home).pathname}:`;
const own = prefix + RELEASE;

async function install(): Promise<void> {
  const cache = await caches.open(own);
  await cache.addAll(FILES.split(" "));
  const page = await fetch(home, { cache: "no-cache" });
  // A host may still have the page of the release before, whose files are not these.
  if (!(await page.clone().text()).includes(RELEASE)) throw new Error("the page is of another release");
  await cache.put(home, page);
  await self.skipWaiting();
}

async function releases(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

/** The latest page if it can be had. Whichever it is, it names only files of its own release. */
async function page(): Promise<Response> {
  const kept = await caches.match(home, { cacheName: own });
  const signal = kept && AbortSignal.timeout(PATIENCE_MS);
  const latest = await fetch(home, { cache: "no-cache", signal }).catch(() => undefined);
  return (latest?.ok ? latest : (kept ?? latest)) ?? Response.error();
}

async function asset(request: Request): Promise<Response> {
  const found = await Promise.all((await releases()).map((cacheName) => caches.match(request.url, { cacheName })));
  return found.find(Boolean) ?? fetch(request);
}

/** Caches are listed oldest first, and a newer one may be filling. */
async function dropOlder(): Promise<void> {
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter(({ url }) => url.startsWith(home)).length > 1) return;
  const names = await releases();
  await Promise.all(names.slice(0, Math.max(0, names.indexOf(own))).map((name) => caches.delete(name)));
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const path = event.request.url.startsWith(home) ? event.request.url.slice(home.length).split(/[?#]/)[0] : undefined;
  if (path === "" || path === "index.html") {
    event.respondWith(page());
    event.waitUntil(dropOlder());
  } else if (path?.startsWith("release-")) {
    event.respondWith(asset(event.request));
  }
});
