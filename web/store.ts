// Drafts: records in IndexedDB, which all tabs share, and entries in this tab's sessionStorage.

import { forgetOffline, scope } from "./site.ts";

interface Row {
  /** Changes with every write, so that a tab can tell whether another has written since it last did. */
  stamp: string;
  draft: string;
}

const FILES = "files";
const SHOWN = `${scope}:shown`;
const tabs = new BroadcastChannel(scope);
let database: Promise<IDBDatabase> | undefined;

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

async function files(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  database ??= (async () => {
    const request = indexedDB.open(scope);
    request.addEventListener("upgradeneeded", () => request.result.createObjectStore(FILES));
    const opened = await result(request);
    opened.addEventListener("versionchange", () => {
      opened.close();
      database = undefined;
    });
    return opened;
  })();
  try {
    return (await database).transaction(FILES, mode).objectStore(FILES);
  } catch (error) {
    database = undefined;
    throw error;
  }
}

async function readRows(): Promise<string[]> {
  const store = await files("readonly");
  const [keys, rows] = await Promise.all([result(store.getAllKeys()), result<Row[]>(store.getAll())]);
  return rows.flatMap(({ stamp, draft }, index) => [keys[index], stamp, draft].map(String));
}

// Read while the page's WebAssembly is still on its way.
const atStart = readRows().catch(() => undefined);

/** Each row as its key, stamp and draft. Undefined if storage is denied. */
export async function loadRows(): Promise<string[] | undefined> {
  return (await atStart)?.splice(0);
}

/**
 * Takes each write as its key, the stamp last seen, the new stamp and the draft, which is empty to delete.
 * Gives the keys that it left alone because another tab has written them since.
 */
export async function writeRows(writes: string[]): Promise<string[]> {
  const store = await files("readwrite");
  const done = new Promise((resolve, reject) => {
    store.transaction.addEventListener("complete", resolve);
    store.transaction.addEventListener("abort", () => reject(store.transaction.error));
  });
  const contested: string[] = [];
  const write = async ([key = "", seen, stamp = "", draft = ""]: string[]) => {
    const row = await result<Row | undefined>(store.get(key));
    if (row && row.stamp !== seen) contested.push(key);
    else if (draft) store.put({ stamp, draft } satisfies Row, key);
    else store.delete(key);
  };
  const all = Array.from({ length: writes.length / 4 }, (_, index) => writes.slice(index * 4, index * 4 + 4));
  await Promise.all([done, ...all.map(write)]);
  for (const [key, , , draft] of all) if (!draft) tellTabs(key);
  return contested;
}

function tellTabs(deleted?: string): void {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has no target
  tabs.postMessage(deleted);
}

/** Hears the key of each row that another tab deletes, or nothing when it has forgotten them all. */
export function onOtherTab(listener: (deleted?: string) => void): void {
  tabs.addEventListener("message", ({ data }) => listener(data as string | undefined));
}

/** Each as its name and its value. */
export function tabEntries(): string[] {
  const own = Object.entries<string>(sessionStorage).filter(([key]) => key.startsWith(`${scope}:`));
  return own.flatMap(([key, value]) => [key.slice(scope.length + 1), value]);
}

/** The old value goes first, lest it pass for the latest if the new one does not fit. */
export function setTabEntry(name: string, value?: string): void {
  sessionStorage.removeItem(`${scope}:${name}`);
  if (value !== undefined) sessionStorage.setItem(`${scope}:${name}`, value);
}

export function lastShown(): string | null {
  return localStorage.getItem(SHOWN);
}

export function setLastShown(key: string): void {
  localStorage.setItem(SHOWN, key);
}

export async function forget(isFirst: boolean): Promise<void> {
  if (isFirst) tellTabs();
  const clearTab = async () => tabEntries().forEach((name, index) => index % 2 || setTabEntry(name));
  const clearShown = async () => localStorage.removeItem(SHOWN);
  const clearDevice = async () => result(indexedDB.deleteDatabase(scope));
  await Promise.allSettled([clearTab(), clearShown(), ...(isFirst ? [clearDevice(), forgetOffline()] : [])]);
}
