import type { Pace } from "./pace.ts";
import type { Packs } from "./pack.ts";

export interface Blob {
  /** As Git spells it, such as "100644". */
  mode: string;
  id: string;
}

const FOLDER_MODE = "40000";
const NOT_ASCII = /[^\0-\x7f]/;

/** One character a UTF-8 byte, so that strings sort as Git sorts them. */
const asBytes = (text: string): string => (NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text);

function encode(entries: [name: string, blob: Blob][]): Buffer {
  const size = entries.reduce((sum, [name, { mode, id }]) => sum + mode.length + name.length + 2 + id.length / 2, 0);
  const tree = Buffer.alloc(size);
  let at = 0;
  for (const [name, { mode, id }] of entries) {
    at += tree.write(`${mode} ${name}\0`, at, "latin1");
    at += tree.write(id, at, "hex");
  }
  return tree;
}

/** Stores the trees that hold these files, and returns the id of the top one. */
export function writeTree(packs: Packs, files: [path: string, blob: Blob][], pace: Pace): Promise<string> {
  const sorted = files.map(([path, blob]) => ({ path: asBytes(path), blob }));
  sorted.sort((a, b) => (a.path < b.path ? -1 : 1));
  let next = 0;

  async function writeFolder(prefix: string): Promise<string> {
    if (pace.isDue) await pace.pause();
    const entries: [string, Blob][] = [];
    for (let file = sorted[next]; file?.path.startsWith(prefix); file = sorted[next]) {
      const slash = file.path.indexOf("/", prefix.length);
      if (slash === -1) {
        entries.push([file.path.slice(prefix.length), file.blob]);
        next++;
      } else {
        const id = await writeFolder(file.path.slice(0, slash + 1));
        entries.push([file.path.slice(prefix.length, slash), { mode: FOLDER_MODE, id }]);
      }
    }
    return packs.add("tree", encode(entries));
  }
  return writeFolder("");
}
