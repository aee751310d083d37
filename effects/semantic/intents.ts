import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { truncateHead } from "@earendil-works/pi-coding-agent";
import { clip, plural } from "../../machines/rules/format.ts";
import type { Disclosures, Semantic } from "../../machines/semantic/chart.ts";
import { fenced, modelText } from "../../persistence/resources.ts";
import type { Project } from "./project.ts";
import { type Intent, issued, LAST_CHECK, Malformed, observation } from "./protocol.ts";

// The intents that the host answers on the spot.

const SEARCH_MS = 5000;
const MAX_FILES = 100;
const LINES_PER_FILE = 3;
const READ_BYTES = 60_000;

export interface Answer extends Partial<Disclosures> {
  text: string;
  /** It is the user's turn. */
  ends?: boolean;
}

const linesOf = (text: string): string[] => text.replace(/^\ufeff/, "").split(/\r?\n/);

/** The lines that show why `path` matches, or null if it does not or is no text file of the project. */
function hitsIn(project: Project, path: string, query: string): string[] | null {
  try {
    const { text } = project.peek(path);
    const hits =
      query && text.toLowerCase().includes(query)
        ? linesOf(text).flatMap((line, row) =>
            line.toLowerCase().includes(query) ? `  ${row + 1}: ${clip(line.trim(), 160)}` : [],
          )
        : [];
    return hits.length > 0 || path.toLowerCase().includes(query) ? hits.slice(0, LINES_PER_FILE) : null;
  } catch {
    return null;
  }
}

/** Without a query, every file matches. */
async function search(project: Project, known: Semantic, query: string, stop?: AbortSignal): Promise<Answer> {
  const signal = AbortSignal.any([AbortSignal.timeout(SEARCH_MS), ...(stop ? [stop] : [])]);
  const documents: Disclosures["documents"] = {};
  const rows: string[] = [];
  const full = (): boolean => rows.length >= MAX_FILES || signal.aborted;
  for (const path of await project.paths(signal)) {
    await setImmediate();
    if (full()) break;
    const hits = hitsIn(project, path, query.toLowerCase());
    if (!hits || !project.allows("read", path)) continue;
    const id = `doc_${hash("sha256", path).slice(0, 10)}`;
    documents[id] = known.documents[id] ?? { path, digest: null };
    rows.push([`${id} ${path}`, ...hits].join("\n"));
  }
  const found = `${full() ? "at least " : ""}${plural(rows.length, "file")}`;
  const summary = query ? `found ${JSON.stringify(query)} in ${found}` : `listed ${found}`;
  const { id, observations } = observation(summary);
  const text = [
    `${id}: ${summary}`,
    fenced("files", rows.join("\n")),
    ...(full() ? [modelText("semantic#narrow")] : []),
  ];
  return { text: text.join("\n"), documents, observations };
}

function read(project: Project, known: Semantic, ids: string[], line = 1): Answer {
  const documents: Disclosures["documents"] = {};
  const shown = ids.map((id) => {
    const { path } = issued(known.documents, id);
    const { text, digest } = project.read(path);
    documents[id] = { path, digest };
    const lines = linesOf(text);
    const { content, outputLines } = truncateHead(lines.slice(line - 1).join("\n"), {
      maxBytes: READ_BYTES / ids.length,
    });
    const total = lines.length - (lines.at(-1) === "" ? 1 : 0);
    if (line > Math.max(1, total)) return `${id} ${path} ends at line ${total}`;
    if (outputLines === 0 && lines[line - 1]) return `${id} ${path}, line ${line} of ${total} is too long to show`;
    const range = `lines ${line}-${Math.min(total, line + outputLines - 1)} of ${total}`;
    return `${id} ${path}, ${range}\n${fenced("document", content)}`;
  });
  const summary = `read ${Object.values(documents)
    .map(({ path }) => path)
    .join(", ")}`;
  const { id, observations } = observation(summary);
  return { text: [`${id}: ${summary}`, ...shown].join("\n"), documents, observations };
}

function review(known: Semantic): Answer {
  const rows = Object.entries(known.observations).map(([id, summary]) => `${id}: ${summary}`);
  return { text: modelText("semantic#review", { observations: rows.slice(-40).join("\n") || "None yet." }) };
}

function complete(known: Semantic, cited: string[]): Answer {
  if (cited.length === 0) throw new Malformed("complete must cite observations");
  // The user hears how the check stands, whether or not the model likes it.
  const ids = new Set(LAST_CHECK in known.observations ? [...cited, LAST_CHECK] : cited);
  const grounds = [...ids].map((id) => issued(known.observations, id)).join("; ");
  if (known.unproven) throw new Error(modelText("semantic#unproven"));
  return { text: modelText("semantic#complete", { grounds }), ends: true };
}

export async function answerIntent(
  intent: Intent,
  project: Project,
  known: Semantic,
  signal?: AbortSignal,
): Promise<Answer> {
  const { intent: kind, documents = [], line, query = "", text = "", observations = [] } = intent;
  if (kind === "clarify" || kind === "complete") {
    if (!text.trim()) throw new Malformed(`${kind} needs a text`);
    return kind === "complete" ? complete(known, observations) : { text: modelText("semantic#clarify"), ends: true };
  }
  if (documents.length > 0) return read(project, known, documents, line);
  if (kind === "modify") throw new Malformed("modify needs the documents that are to change");
  return kind === "review" ? review(known) : search(project, known, query, signal);
}
