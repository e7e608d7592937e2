// The site's own files, and keeping them for use offline.

/** All of an owner's GitHub Pages sites share one origin, so whatever is stored is named by this. */
export const scope = `formwork:${new URL(".", location.href).pathname}`;

/** Leaves the network to the first form and the checker. */
const OFFLINE_DELAY_MS = 1500;

/** Each release has a folder of its own, which this script is in. */
export function assetUrl(name: string): string {
  return new URL(name, import.meta.url).href;
}

export async function fetchAsset(name: string): Promise<string> {
  const response = await fetch(assetUrl(name));
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

export function keepOffline(): void {
  // Where service workers are not allowed, the page works all the same.
  setTimeout(() => void navigator.serviceWorker?.register("offline.js").catch(() => {}), OFFLINE_DELAY_MS);
}

export async function forgetOffline(): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  if (registration?.scope === new URL(".", location.href).href) await registration.unregister();
  const names = (await globalThis.caches?.keys()) ?? [];
  await Promise.all(names.filter((name) => name.startsWith(`${scope}:`)).map((name) => caches.delete(name)));
}
