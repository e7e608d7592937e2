// The fragment of the page's address, which browsers send to no server.

export async function deflate(text: string): Promise<Uint8Array> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Stops at the limit, and is then undefined. Throws if the bytes are damaged. */
export async function inflate(bytes: Uint8Array<ArrayBuffer>, limit: number): Promise<Uint8Array | undefined> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, output) => ((size += chunk.length) > limit ? output.terminate() : output.enqueue(chunk)),
  });
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream("deflate"));
  const unpacked = await new Response(stream.pipeThrough(bounded)).arrayBuffer();
  return size > limit ? undefined : new Uint8Array(unpacked);
}

export function linkTo(fragment: string): string {
  return `${location.origin}${location.pathname}#${fragment}`;
}

/** Takes it off the address too, so that a reload does not open it again. */
export function takeFragment(): string {
  const fragment = location.hash.slice(1);
  if (fragment) history.replaceState(null, "", location.pathname + location.search);
  return fragment;
}
