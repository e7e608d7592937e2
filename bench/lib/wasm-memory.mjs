// Chromium's memory figure leaves out WebAssembly linear memory. This runs first in the page and in each worker.
export function trackWasmMemory() {
  const memories = new Set();
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...args) => {
      const result = await original(...args);
      for (const value of Object.values((result.instance ?? result).exports)) {
        if (value instanceof WebAssembly.Memory) memories.add(value);
      }
      return result;
    };
  }
  globalThis.wasmBytes = () => [...memories].reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
}

export async function wasmBytes(page) {
  const sizes = await Promise.all(
    [page, ...page.workers()].map((scope) => scope.evaluate(() => globalThis.wasmBytes?.() ?? 0)),
  );
  return sizes.reduce((sum, size) => sum + size);
}
