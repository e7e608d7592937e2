// Files in and out: pickers, drops, saving in place and downloads.

const WANTED = /(\.(ya?ml|json)|^Kustomization)$/i;
const isSkipped = (folder: string) => folder.startsWith(".") || folder === "node_modules";

class Picked {
  readonly path: string;
  readonly #source: File | FileSystemFileHandle;

  constructor(path: string, source: File | FileSystemFileHandle) {
    this.path = path;
    this.#source = source;
  }

  get canSave(): boolean {
    return "createWritable" in this.#source;
  }

  /** What is on disk now, as bytes: the browser's own decoding drops a byte-order mark and hides bad UTF-8. */
  async read(limit: number): Promise<Uint8Array | undefined> {
    const file = "getFile" in this.#source ? await this.#source.getFile() : this.#source;
    return file.size > limit ? undefined : new Uint8Array(await file.arrayBuffer());
  }

  async isOtherThan(other: Picked): Promise<boolean> {
    const [own, theirs] = [this.#source, other.#source];
    return "isSameEntry" in own && "isSameEntry" in theirs && !(await own.isSameEntry(theirs));
  }

  async allowWriting(): Promise<boolean> {
    return (await (this.#source as FileSystemFileHandle).requestPermission({ mode: "readwrite" })) === "granted";
  }

  async write(text: string): Promise<void> {
    const stream = await (this.#source as FileSystemFileHandle).createWritable();
    await stream.write(text);
    await stream.close();
  }
}

async function inHandle(handle: FileSystemHandle, path = handle.name): Promise<Picked[]> {
  if (handle.kind === "file") return [new Picked(path, handle as FileSystemFileHandle)];
  const inside: Promise<Picked[]>[] = [];
  for await (const child of (handle as FileSystemDirectoryHandle).values()) {
    const isWanted = child.kind === "file" ? WANTED.test(child.name) : !isSkipped(child.name);
    if (isWanted) inside.push(inHandle(child, `${path}/${child.name}`));
  }
  return (await Promise.all(inside)).flat();
}

/** A dropped folder, where the browser gives no handles. */
async function inEntry(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new Picked(entry.fullPath.slice(1), file)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const rest = async (): Promise<FileSystemEntry[]> => {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    return some.length > 0 ? [...some, ...(await rest())] : [];
  };
  const wanted = (await rest()).filter(({ isFile, name }) => (isFile ? WANTED.test(name) : !isSkipped(name)));
  return (await Promise.all(wanted.map(inEntry))).flat();
}

export function listedFiles(files: FileList): Picked[] {
  return Array.from(files, (file) => new Picked(file.webkitRelativePath || file.name, file));
}

export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  // All must be asked for before the event is over.
  const dropped = Array.from(items, (item) => ({
    file: item.getAsFile(),
    entry: item.webkitGetAsEntry(),
    handle: isSecureContext && item.kind === "file" ? item.getAsFileSystemHandle?.().catch(() => null) : null,
  }));
  const found = dropped.map(async ({ file, entry, handle }) => {
    const given = await handle;
    if (given) return inHandle(given);
    return entry?.isDirectory ? inEntry(entry) : file ? [new Picked(file.name, file)] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Undefined if the user cancels. With no picker that gives handles, the page's own input takes over. */
export async function pickFiles(isFolder: boolean): Promise<Picked[] | undefined> {
  try {
    const handles = isFolder ? [await showDirectoryPicker()] : await showOpenFilePicker({ multiple: true });
    return (await Promise.all(handles.map((handle) => inHandle(handle)))).flat();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return undefined;
  }
  const input = isFolder ? document.createElement("input") : document.querySelector<HTMLInputElement>("[type=file]");
  if (!input) return undefined;
  Object.assign(input, { type: "file", webkitdirectory: isFolder }).click();
  if (!isFolder) return undefined;
  await new Promise((resolve) => input.addEventListener("change", resolve));
  return listedFiles(input.files!).filter(({ path }) => {
    const [name = "", ...folders] = path.split("/").slice(1).toReversed();
    return WANTED.test(name) && !folders.some(isSkipped);
  });
}

export function download(name: string, content: BlobPart): void {
  // With a text type, browsers would add an ending to a name that has none.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function downloadZip(name: string, paths: string[], texts: string[]): Promise<void> {
  const { zip } = await import("./zip.ts");
  download(name, zip(paths, texts));
}
