import { generateUnifiedPatch } from "@earendil-works/pi-coding-agent";
import type { Semantic } from "../../machines/semantic/chart.ts";
import { modelText } from "../../persistence/resources.ts";
import type { Document, Project } from "./project.ts";
import { issued, Malformed, type Patch } from "./protocol.ts";
import { replaceAll } from "./write.ts";

/** One file of a patch. What the user approves and what is written both come from this. */
export interface Change {
  id: string;
  path: string;
  before: Document;
  after: string;
}

function readUnchanged(project: Project, path: string, digest: string): Document {
  const document = project.read(path);
  if (document.digest !== digest) throw new Error(modelText("semantic#changed", { path }));
  return document;
}

/** The model sees and writes LF; the file keeps its own line ends. */
function replaceOnce(text: string, { oldText, newText, document }: Patch["edits"][number]): string {
  const lf = (any: string): string => any.replaceAll("\r\n", "\n");
  const [seen, old] = [lf(text), lf(oldText)];
  const at = seen.indexOf(old);
  if (at < 0 || at !== seen.lastIndexOf(old))
    throw new Malformed(`an oldText occurs ${at < 0 ? "nowhere" : "more than once"} in ${document}`);
  const inFile = (offset: number): number => {
    let index = 0;
    for (let passed = 0; passed < offset; passed++) index += text.startsWith("\r\n", index) ? 2 : 1;
    return index;
  };
  const [start, end] = [inFile(at), inFile(at + old.length)];
  const lineEnd = (/\r?\n/.exec(text.slice(start)) ?? /\r?\n/.exec(text))?.[0] ?? "\n";
  return text.slice(0, start) + lf(newText).replaceAll("\n", lineEnd) + text.slice(end);
}

export function changesOf({ edits }: Patch, project: Project, known: Semantic): Change[] {
  // By the real file, which two documents may share through a link.
  const changes = new Map<string, Change>();
  for (const edit of edits) {
    const { path, digest } = issued(known.documents, edit.document);
    if (digest === null) throw new Malformed(`${edit.document} must be read before it is patched`);
    if (!project.allows("edit", path)) throw new Error(`the guard protects ${path}`);
    const before = readUnchanged(project, path, digest);
    const after = replaceOnce(changes.get(before.file)?.after ?? before.text, edit).toWellFormed();
    changes.set(before.file, { id: edit.document, path, before, after });
  }
  const real = [...changes.values()].filter(({ before, after }) => before.text !== after);
  if (real.length === 0) throw new Malformed("the patch changes nothing");
  return real;
}

export function diffOf(changes: Change[]): string {
  return changes.map(({ path, before, after }) => generateUnifiedPatch(path, before.text, after)).join("");
}

/** Writes every file or none. Synchronous, so that nothing of Pi's can come between the comparison and the write. */
export function applyChanges(changes: Change[], project: Project, notes: string): void {
  for (const { path, before } of changes)
    if (readUnchanged(project, path, before.digest).file !== before.file)
      throw new Error(modelText("semantic#changed", { path }));
  replaceAll(
    notes,
    changes.map(({ before, after }) => ({ file: before.file, before: before.text, after })),
  );
}
