import type { Packs } from "./pack.ts";

export interface Blob {
  /** As Git spells it, such as "100644". */
  mode: string;
  id: string;
}

const NOT_ASCII = /[^\0-\x7f]/;

/** One character a UTF-8 byte, so that strings sort as Git sorts them. */
const asBytes = (text: string): string => (NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text);

const entryOf = (name: string, { mode, id }: Blob): string =>
  `${mode} ${name}\0${Buffer.from(id, "hex").toString("latin1")}`;

/** Stores the trees that hold these files, and returns the id of the top one. */
export function writeTree(packs: Packs, files: Iterable<[path: string, blob: Blob]>): string {
  const sorted = Array.from(files, ([path, blob]) => ({ path: asBytes(path), blob }));
  sorted.sort((a, b) => (a.path < b.path ? -1 : 1));
  let next = 0;

  function writeFolder(prefix: string): string {
    let entries = "";
    for (let file = sorted[next]; file?.path.startsWith(prefix); file = sorted[next]) {
      const slash = file.path.indexOf("/", prefix.length);
      if (slash === -1) {
        entries += entryOf(file.path.slice(prefix.length), file.blob);
        next++;
      } else {
        const id = writeFolder(file.path.slice(0, slash + 1));
        entries += entryOf(file.path.slice(prefix.length, slash), { mode: "40000", id });
      }
    }
    return packs.add("tree", Buffer.from(entries, "latin1"));
  }
  return writeFolder("");
}
