import { hash } from "node:crypto";
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

// No file system replaces several files in one step. So a note of the patch is saved first, each file gets its new
// and its old text beside it, and whoever finds the note, after an error or a crash, puts the old ones back.

interface Replacement {
  file: string;
  before: string;
  after: string;
}

interface Note {
  /** Names the files beside the originals. */
  id: string;
  /** The digests of each file's old and new text. */
  files: Replacement[];
}

const digestOf = (content: string | Buffer): string => hash("sha256", content);
const beside = (file: string, id: string, which: "old" | "new"): string => `${file}.${id}.${which}`;

function writeLike(original: string, path: string, text: string): void {
  const { mode, uid, gid } = statSync(original);
  writeFileSync(path, text, { flag: "wx", mode: 0o600, flush: true });
  // As in a container, where the user's file would otherwise become root's.
  if (process.getuid?.() === 0 && uid !== 0) chownSync(path, uid, gid);
  chmodSync(path, mode);
}

function tidy({ id, files }: Note): void {
  for (const { file } of files)
    for (const which of ["old", "new"] as const) rmSync(beside(file, id, which), { force: true });
}

/** Gives the files that it left, because someone has changed them since the patch did. */
function undo(note: Note): string[] {
  const left: string[] = [];
  for (const { file, before, after } of note.files) {
    const old = beside(file, note.id, "old");
    const now = existsSync(file) && digestOf(readFileSync(file));
    if (now === before || existsSync(beside(file, note.id, "new")) || !existsSync(old)) continue;
    if (now === after) renameSync(old, file);
    else left.push(file);
  }
  tidy(note);
  return left;
}

/** Replaces every file or none. `notes` is a private folder. */
export function replaceAll(notes: string, replacements: Replacement[]): void {
  const id = crypto.randomUUID().slice(0, 8);
  const files = replacements.map(({ file, before, after }) => ({
    file,
    before: digestOf(before),
    after: digestOf(after),
  }));
  const [note, path] = [{ id, files }, join(notes, `${process.pid}-${id}.json`)];
  mkdirSync(notes, { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, JSON.stringify(note), { flush: true });
    for (const { file, before, after } of replacements) {
      // A rename would replace even a read-only file.
      accessSync(file, constants.W_OK);
      writeLike(file, beside(file, id, "new"), after);
      writeLike(file, beside(file, id, "old"), before);
    }
    for (const { file } of files) renameSync(beside(file, id, "new"), file);
  } catch (error) {
    undo(note);
    rmSync(path, { force: true });
    throw error;
  }
  // From here on the patch stands.
  rmSync(path);
  tidy(note);
}

function isWriting(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Undoes the patches whose Pi died while writing them. For each, gives the files that it had to leave. */
export function undoInterrupted(notes: string): string[][] {
  return readdirSync(notes)
    .filter((name) => !isWriting(Number.parseInt(name, 10)))
    .map((name) => {
      const text = readFileSync(join(notes, name), "utf8");
      // Nothing is touched before the note is whole.
      const left = text.endsWith("}]}") ? undo(JSON.parse(text)) : [];
      rmSync(join(notes, name));
      return left;
    });
}
