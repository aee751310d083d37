// Where a command without backticks ends and the prose after it begins.
import { isAssignment, isDevelopmentTool, kindOf, kindOfName, programOf, unwrap } from "./kinds.ts";
import { setOf } from "./patterns.ts";
import * as known from "./programs.ts";
import type { Project } from "./project.ts";

const MOST_WORDS = 24;
const MOST_COMMANDS = 8;
/** Only ASCII, so that a particle glued to the last word is left out. No shell operator is part of one. */
const WORD = /(?:[\w-]{1,40}=)?(?:"[^"\n`$]{1,200}"|'[^'\n]{1,200}')(?!\w)|[\w@./:=*+%~,-]{1,300}/y;
const FLAG = /^--?[A-Za-z][\w.:-]*(?:=.+)?$/;
/** No word of prose looks like this: a path, a file, a test's id or a quoted pattern. */
const CODE =
  /^(?!(?:\/+|and\/or|e\.g|i\.e|w\/o?|\d+\/\d+)$)(?:\.{1,2}$|["']|[\w@.*~:-]*\/|.*\w(?:\.[a-z]{1,4}$|::|_\w))/;
const SCRIPT_PATH =
  /^(?:\.{1,2}\/|(?:(?:vendor\/|\.?venv\/|node_modules\/\.)?bin|scripts?)\/)(?:[\w.-]+\/)*[\w-]+(?:\.(?:sh|bash|py))?$|\/[\w.-]+\.sh$/;
const USUAL_FOLDERS = setOf("src lib");

/** Words that go on with the sentence, and so are never a script, a value or a filter. */
export const PROSE = setOf(`
  a an the and or but nor then so to of in on at by for from with without as if when while until once before after
  is are was were be been has have had do does did don must should shall will would can could may might need needs
  it its this that these those they them we you i my our your all both each every no not nothing none also too only
  still again now just always never here there sure please keep keeps stay stays remain remains come comes go goes
  pass passes passed passing fail fails failed failing exit exits exiting succeed succeeds return returns
  green clean red work works runs report reports show shows print prints finish finishes complete completes
  suite command step job script output errors warnings failures which what itself alone first afterwards
`);
const isProse = (word: string): boolean => PROSE.has(word.toLowerCase()) || /^[a-z]{3,}ly$/.test(word);
/** After a lone word, these show that the word still belonged to the command. */
const ENDS_COMMAND = /^ +(?:--?[a-z]|-- -|&&|(?:exits|passes|succeeds|returns (?:exit|0))\b)/;
/** In "npm test cart should pass", the word between a test command and its verb picks the tests. */
const TAKES_FILTER = /^(?:test|jest|vitest)$/;
const ENDS_FILTER = /^ (?:(?:must|should|has to|needs to|to) pass|pass|is (?:green|failing)|fails)\b/;
const NO_FILTER = /^(?:tests?|specs|checks?|suites|cases|run|finally|fully|even|ever|both|somehow|sometimes|often)$/;
const ENDS_CLAUSE = /^(?: *(?:$|[^\w\s'])| *\n| +(?:and|is|must|should|to|pass|in|exits?|passes|succeeds)\b)/;

interface Word {
  text: string;
  end: number;
}

function withoutPunctuation(word: string): string {
  const bare = word.replace(/(?<![/*])\*{1,2}[.,:]?$/, "").replace(/(?:,|(?<!:):)$/, "");
  if (bare.endsWith("/...") || bare === ".") return bare;
  // In "ruff check .." and "./....", the last dot ends the sentence.
  return /^\.\.$|\/\.{4}$/.test(bare) ? bare.slice(0, -1) : bare.replace(/\.{1,3}$/, "");
}

function wordAt(text: string, start: number): Word | null {
  WORD.lastIndex = start;
  // In "npm test/npm run lint", the slash parts two commands.
  const word = withoutPunctuation(WORD.exec(text)?.[0] ?? "").replace(/^([\w:-]+)\/(?:p?npm|yarn)$/, "$1");
  const end = start + word.length;
  // The start of "réussit" is no word of its own.
  return word && !/[\u00c0-\u024f]/.test(text[end] ?? "") ? { text: word, end } : null;
}

export function isTarget(name: string, project: Project): boolean {
  const makefile = project.read("Makefile") ?? "";
  return makefile.startsWith(`${name}:`) || makefile.includes(`\n${name}:`);
}

function isFurtherTarget(word: string, project: Project): boolean {
  const isNamedLikeOne = kindOfName(word) === "check" && !/^(?:tests|checks)$/.test(word);
  return isNamedLikeOne || word.includes(":") || isTarget(word, project);
}

/** Whether `word`, with `rest` after it, goes on with the command so far. */
function belongs(words: string[], word: string, rest: string, project: Project): boolean {
  const last = words.at(-1) ?? "";
  const [first = "", ...args] = unwrap(words);
  const program = programOf(first);
  if (word === "--") return true;
  if (FLAG.test(word) || CODE.test(word) || isAssignment(word) || /^\+(?:nightly|stable)$/.test(word)) return true;
  if (known.TARGET_RUNNERS.has(program) && /^(?:clean|all)$/.test(word) && args.length === 0) return true;
  if (known.OWN_VALUE_FLAGS.get(program)?.test(last)) return true;
  if (isProse(word) || !/^[\w@:]/.test(word)) return false;
  if (known.TAKES_VALUE.test(last)) return true;
  if (last === "--") return ENDS_COMMAND.test(rest) || ENDS_CLAUSE.test(rest);
  if (/^\d/.test(word)) return last === "timeout" || (last.startsWith("--") && ENDS_COMMAND.test(rest));
  if (known.TARGET_RUNNERS.has(program)) {
    // The first word after "make" may be English, but not the first after "mvn".
    const isFirst = kindOf(words) === "incomplete" && !known.ALSO_ENGLISH.has(program);
    return isFirst || isFurtherTarget(word, project) || (args.length === 0 && ENDS_COMMAND.test(rest));
  }
  if (kindOf(words) === "incomplete" || words[0] === "cd") return words[0] !== "cd" || words.length === 1;
  if (known.FURTHER_SUBCOMMANDS.has(word) && /^(?:vitest|nextest|phpstan|deny)$/.test(programOf(last))) return true;
  if (last === "unittest" && word === "discover") return true;
  if (/^(?:turbo|nx)$/.test(program) && kindOfName(word) === "check") return true;
  if (TAKES_FILTER.test(last) && ENDS_FILTER.test(rest) && /^[a-z]/.test(word) && !NO_FILTER.test(word)) return true;
  const isFolder = USUAL_FOLDERS.has(word) || (project.isFolder(word) && ENDS_CLAUSE.test(rest));
  return isFolder || (/^[a-z]/.test(word) && ENDS_COMMAND.test(rest));
}

function startsCommand(word: string): boolean {
  const isProgram = isDevelopmentTool(word) && (!word.includes("/") || /^\.\/|\bbin\//.test(word));
  return isProgram || word === "cd" || /^[A-Z][A-Z\d_]*=./.test(word) || SCRIPT_PATH.test(word);
}

/** In "make pytest pass", "make" is the verb, unless there is such a target and none of the tool's arguments follow. */
function isMakeBeforeTool(text: string, { text: word, end }: Word, project: Project): boolean {
  const tool = word === "make" && text[end] === " " ? wordAt(text, end + 1) : null;
  if (!tool || !isDevelopmentTool(tool.text)) return false;
  const next = text[tool.end] === " " ? (wordAt(text, tool.end + 1)?.text ?? "") : "";
  const hasArguments = CODE.test(next) || (FLAG.test(next) && !next.startsWith("-j"));
  return hasArguments || !isTarget(tool.text, project);
}

/** The end of the simple command at `start`, or null if none is there. */
function endOfCommand(text: string, start: number, project: Project): number | null {
  const first = wordAt(text, start);
  if (!first || !startsCommand(first.text) || isMakeBeforeTool(text, first, project)) return null;
  const words = [first.text];
  const ends = [first.end];
  while (words.length < MOST_WORDS) {
    const end = ends.at(-1) as number;
    const next = text[end] === " " ? wordAt(text, end + 1) : null;
    if (!next) break;
    const fits = words.every(isAssignment)
      ? startsCommand(next.text)
      : belongs(words, next.text, text.slice(next.end, next.end + 40), project);
    if (!fits) break;
    words.push(next.text);
    ends.push(next.end);
  }
  // With nothing after it, "--" was a dash.
  if (words.at(-1) === "--") ends.pop();
  if (words[0] === "cd")
    return words.length === 2 && /^ *&&/.test(text.substr(ends[1] ?? 0, 9)) ? (ends[1] ?? null) : null;
  if (words.every(isAssignment) || kindOf(words) === "incomplete") return null;
  // A lone "make" or "black" is English, and so is "go home".
  const isEnglish = known.ALSO_ENGLISH.has(first.text) && (words.length === 1 || !isKnownUse(words));
  return isEnglish ? null : (ends.at(-1) as number);
}

function isKnownUse(words: string[]): boolean {
  return kindOf(words) === "check" || words[0] === "make" || words.some((word) => FLAG.test(word) || CODE.test(word));
}

/** The end of the command, or of the commands joined by `&&`, at `start`. Null if none is there. */
export function endOfBareCommand(text: string, start: number, project: Project): number | null {
  let end = endOfCommand(text, start, project);
  for (let count = 1; end !== null && count < MOST_COMMANDS; count++) {
    const [and] = /^ *&& */.exec(text.slice(end, end + 10)) ?? [];
    const further: number | null = and ? endOfCommand(text, end + and.length, project) : null;
    if (further === null) break;
    end = further;
  }
  return end;
}
