import { zipSync } from "fflate";

/** Not compressed, which would hold up the page for a large folder. */
export function zip(paths: string[], texts: string[]): Uint8Array<ArrayBuffer> {
  const entries = paths.map((path, index) => [path, new TextEncoder().encode(texts[index])]);
  return zipSync(Object.fromEntries(entries), { level: 0 }) as Uint8Array<ArrayBuffer>;
}
