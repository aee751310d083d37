import { type Failure, thrownError } from "../failure.ts";
import { placeIn } from "../frames.ts";
import { indentOf, sectionsOf } from "../sections.ts";

export interface NodeFailure extends Failure {
  /** The file failed as a whole: it did not load, or something went wrong outside its tests. */
  isFile: boolean;
}

const FILE_NAME = /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/;
const NOT_RUN = / # (?:TODO|SKIP)\b|ms\) # /;
/** All that node:test says of a file that crashed. The cause is among what the file printed. */
const NO_MESSAGE = /^\s*'?test failed'?$/;
const CAUSE = /^(?:ℹ )?(?:\w*Error\b|Warning: .*asynchronous activity)/;
const CRASH_LINES = 100;
const SOURCE_OF_CRASH = /^(?:file:\/\/)?\/.*:\d+$/;

export function tapFailures(lines: string[]): NodeFailure[] {
  const failures: NodeFailure[] = [];
  const parents: string[] = [];
  let printed: string[] = [];
  const entries = sectionsOf(lines, /^( *)(# Subtest:|ok \d+ -|not ok \d+ -) (.*)$|^TAP version/, /^1\.\./);
  for (const { heading, body } of entries) {
    const [, indent = "", kind = "", name = ""] = heading;
    const depth = Math.floor(indent.length / 4);
    if (kind === "# Subtest:") {
      parents[depth] = name;
      continue;
    }
    if (kind.startsWith("not") && !NOT_RUN.test(name)) {
      failures.push(tapFailure([...parents.slice(0, depth), name].join(" > "), fieldsOf(body), printed));
    }
    printed = body.filter((line) => line.startsWith("# ")).map((line) => line.slice(2));
  }
  return failures;
}

/** The top-level fields of the YAML block under a result, each as lines. */
function fieldsOf(body: string[]): Map<string, string[]> {
  const margin = indentOf(body[0] ?? "");
  const fields = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of body) {
    if (line === "" || indentOf(line) > margin) {
      value.push(line);
      continue;
    }
    const [, key, inline = ""] = line.match(/^ +(\w+):(?: (.*))?$/) ?? [];
    value = /^(?:[|>]-?)?$/.test(inline) ? [] : [inline];
    if (key) fields.set(key, value);
  }
  return fields;
}

function tapFailure(name: string, fields: Map<string, string[]>, printed: string[]): NodeFailure {
  const field = (key: string): string[] => (fields.get(key) ?? []).map((line) => line.replace(/^(['"`])(.*)\1$/, "$2"));
  const isFile = FILE_NAME.test(name) && field("type")[0] !== "suite" && field("failureType")[0] !== "subtestsFailed";
  const message = field("error");
  if (isFile && NO_MESSAGE.test(message[0] ?? "")) return crashOf(name, printed);
  // An assertion with a message of its own does not show its values.
  const hasValues = message.some((line) => /^\s*(?:Expected|The (?:expression|input))/.test(line));
  const [expected, actual] = [fields.get("expected"), fields.get("actual")];
  if (!hasValues && expected?.length === 1 && actual?.length === 1) {
    message.push(`expected: ${expected[0]}, actual: ${actual[0]}`);
  }
  return { name, message, place: placeIn([...field("stack"), ...field("location")]), isFile };
}

/** Reads the list at the end: since Node 22 it alone has the messages. */
export function specFailures(lines: string[]): NodeFailure[] {
  const lists = sectionsOf(lines, /^✖ failing tests:$/, /^(?!test at |[✖⚠] |\s|$)/);
  if (lists.length === 0) return [];
  const printed = printedBeforeFailures(lines);
  const suites = new Set(lines.filter((line) => line.startsWith("▶ ")).map((line) => line.slice(2)));
  const entries = lists.flatMap(({ body }) => sectionsOf(body, /^test at (.*)$/, /^✖ failing tests:$/));
  return entries.flatMap(({ heading: [, location = ""], body: [title = "", ...body] }) => {
    if (NOT_RUN.test(title)) return [];
    const name = withoutDuration(title.slice(2));
    const isFile = FILE_NAME.test(name) && !suites.has(name);
    if (isFile && NO_MESSAGE.test(body[0] ?? "")) return crashOf(name, printed.get(name) ?? []);
    const failure = thrownError(name, body);
    return { ...failure, place: failure.place ?? placeIn([location]), isFile };
  });
}

function printedBeforeFailures(lines: string[]): Map<string, string[]> {
  const printed = new Map<string, string[]>();
  let start = 0;
  for (const [index, line] of lines.entries()) {
    if (!/^[✔✖] /.test(line)) continue;
    const name = withoutDuration(line.slice(2));
    if (!printed.has(name)) printed.set(name, lines.slice(Math.max(start, index - CRASH_LINES), index));
    start = index + 1;
  }
  return printed;
}

function crashOf(name: string, printed: string[]): NodeFailure {
  const cause = printed.findLastIndex((line) => CAUSE.test(line));
  const failure = thrownError(name, cause < 0 ? printed.slice(-5) : printed.slice(cause));
  // A syntax error has no frame in the project, only a line above it that says where it is.
  const place = failure.place ?? placeIn(printed.filter((line) => SOURCE_OF_CRASH.test(line)));
  return { ...failure, place, isFile: true };
}

function withoutDuration(title: string): string {
  return title.replace(/ \([\d.]+ms\)$/, "");
}
