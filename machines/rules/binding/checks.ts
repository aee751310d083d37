// Decides which of the commands in a block are checks.
import { isTarget, PROSE } from "./bare.ts";
import { folderOf } from "./folders.ts";
import { isDevelopmentTool, kindOf, kindOfName, unwrap } from "./kinds.ts";
import type { Block } from "./layout.ts";
import { type Mention, mentionsIn } from "./mentions.ts";
import { mayReachOutside } from "./outside.ts";
import { ALSO_ENGLISH, ASSERTIONS, CHECKERS, DISPLAYS } from "./programs.ts";
import type { Project } from "./project.ts";
import { seemsUnwelcome } from "./reluctance.ts";
import { type Step, stepsOf } from "./shell.ts";
import { commandFor } from "./tools.ts";
import { HAS_OWN_VERB, INTRODUCES, IS_BROKEN, PASSES, RUNS } from "./wording.ts";

export interface Verdict extends Mention {
  /** What it binds, or would if it were not forbidden. */
  checks: string[];
  /** Its commands that are no checks. */
  others: string[];
  /** Checks that are left unbound: they may reach outside the project, seem unwelcome, or cannot run as they are named. */
  withheld: string[];
}

export const isRequired = ({ demand }: Mention): boolean => demand === "verified-by" || demand === "must-pass";

/** Tells a command from an identifier, a file's name or a test's title. */
function isCommand({ words }: Step, project: Project): boolean {
  const [first = "", ...args] = unwrap(words);
  if (!/^[\w./~[-]+$/.test(first)) return false;
  if (first.includes("/")) {
    const isScript = /\.(?:sh|bash)$|^(?:\.\/|bin\/|scripts?\/|tools\/)[^.]*(?:\.py)?$|(?:^|\/)\.?bin\//.test(first);
    return (isScript || project.hasProgram(first)) && !project.isFolder(first);
  }
  if (isDevelopmentTool(first) || ASSERTIONS.has(first) || DISPLAYS.has(first) || project.hasProgram(first))
    return true;
  if (first !== words[0]) return true;
  if (!/^[a-z][a-z\d-]*$/.test(first) || args.length === 0 || [first, ...args].some((word) => PROSE.has(word)))
    return false;
  return args.length === 1 || args.some((word) => /^-|\w[./]\w/.test(word) || kindOfName(word) === "check");
}

/** Whether the words are used as a command, where they could be a tool's name ("to jest") or English ("go test it"). */
function isMeant(mention: Mention, { words }: Step, project: Project): boolean {
  const { before, after, isMarked, isJoined, demand } = mention;
  const [first = "", second = ""] = words;
  if (demand === "verified-by" || RUNS.test(before)) return true;
  if (words.length === 1) {
    if (isRequired(mention) || (isMarked && first.startsWith("./") && !/\b(?:create|add|write) $/i.test(before)))
      return true;
    return IS_BROKEN.test(after) && isMarked;
  }
  if (
    isMarked ||
    !ALSO_ENGLISH.has(first) ||
    /[-./]/.test(
      words
        .slice(1)
        .map((word) => word[0])
        .join(""),
    )
  )
    return true;
  if (/\b(?:the|a|each|this) $/i.test(before) && !IS_BROKEN.test(after)) return false;
  if (demand === "to-fix" && /^(?:$|[.,;]| and )/.test(after)) return true;
  if (first !== "make") return isRequired(mention) || IS_BROKEN.test(after) || isJoined;
  // In "make lint pass" the verb is "make". In "make lint passes" it cannot be.
  const lacksVerb = /^ (?:pass|succeed|green|clean|exit|run|errors?|warnings?|failures?)\b/.test(after);
  if (!lacksVerb) return isRequired(mention) || IS_BROKEN.test(after) || (isJoined && !/^ \w/.test(after));
  const hasOwnVerb = INTRODUCES.test(before) && (isJoined || !/\band $/.test(before));
  return hasOwnVerb || (PASSES.test(after) && isTarget(second, project));
}

/** As in "fix mypy errors" or "pytest is failing". */
function namesToolToFix({ code, isMarked, demand, after, before }: Mention): boolean {
  if (isMarked || !CHECKERS.has(code) || ALSO_ENGLISH.has(code) || RUNS.test(before)) return false;
  if (demand === "to-fix" && /^(?:$|[.,;]| and | tests\b)/.test(after)) return true;
  return (demand === "named" || demand === "to-fix") && IS_BROKEN.test(after);
}

/** It may reach outside the project or seems unwelcome, and nothing says that it must pass, be fixed or verify the work. */
function isUnasked(command: string, mention: Mention, { scope }: Block): boolean {
  const isListedAsProof = scope !== null && !HAS_OWN_VERB.test(mention.after);
  if (mention.demand !== "named" || isListedAsProof) return false;
  return mayReachOutside(command, mention) || seemsUnwelcome(mention);
}

function stepsIn({ code }: Mention, block: Block): Step[] {
  const steps = stepsOf(code);
  // One line of output or one blank to fill in does not spoil a fence's other lines.
  return steps.length === 0 && block.form === "fence" ? code.split("\n").flatMap(stepsOf) : steps;
}

/** Beyond this many, the lines of a fence are a script that is being shown. */
const MOST_SETUP = 8;

function judge(mention: Mention, block: Block, project: Project): Verdict {
  const verdict: Verdict = { ...mention, checks: [], others: [], withheld: [] };
  if (namesToolToFix(mention)) {
    const command = commandFor(mention.code, kindOf([mention.code]) === "check", project);
    const isSafe = command !== null && !isUnasked(command, mention, block);
    return isSafe ? { ...verdict, checks: [command] } : { ...verdict, withheld: [mention.code] };
  }
  const steps = stepsIn(mention, block);
  const commands = steps.filter((step) => step.kind === "setup" || isCommand(step, project));
  const [first] = steps;
  if (
    !first ||
    (block.form !== "fence" && (commands[0] !== first || (steps.length === 1 && !isMeant(mention, first, project))))
  )
    return verdict;

  const binds = ({ kind }: Step): boolean => kind === "check" || (kind === "other" && isRequired(mention));
  // In `sleep 1 && test -f out`, the earlier commands serve the last.
  const isOneScript =
    block.form !== "fence" &&
    binds(steps.at(-1) as Step) &&
    steps.some(({ kind }) => kind === "display") &&
    steps.every(({ kind }) => kind !== "check" && kind !== "action");
  if (isOneScript) return { ...verdict, checks: [mention.code] };

  const setup: string[] = [];
  for (const step of commands) {
    if (step.kind === "setup") {
      if (step.words[0] !== "set") setup.push(step.text);
    } else if (binds(step) && setup.length <= MOST_SETUP) {
      const command = [...setup, step.text].join(" && ");
      (isUnasked(command, mention, block) ? verdict.withheld : verdict.checks).push(command);
    } else verdict.others.push(step.text);
  }
  return verdict;
}

/** In "npm test and npm run lint in web/", the folder holds for each command of the same program. */
function moveIntoFolders(verdicts: Verdict[], project: Project): void {
  let shared: { folder: string; program: string | undefined } | null = null;
  for (const verdict of verdicts.toReversed()) {
    if (verdict.checks.length === 0) continue;
    const [program] = verdict.code.split(" ");
    const folder: string | null =
      folderOf(verdict, project) ?? (shared && shared.program === program ? shared.folder : null);
    if (folder) verdict.checks = verdict.checks.map((check) => `cd ${folder} && ${check}`);
    shared = folder && verdict.isJoined ? { folder, program } : null;
  }
}

export function verdictsIn(block: Block, project: Project): Verdict[] {
  const verdicts = mentionsIn(block, project).map((mention) => judge(mention, block, project));
  moveIntoFolders(verdicts, project);
  return verdicts;
}

/** A block, and what became of each mention in it. */
export interface Passage extends Block {
  verdicts: Verdict[];
}

/** Stands for a bound command in `proseOf`. */
export const CHECK_MARK = "\ufffc";

/** The words of a passage, with a mark in place of each check. */
export function proseOf({ text, verdicts }: Passage): string {
  let prose = "";
  let from = 0;
  for (const { start, end, checks } of verdicts) {
    if (checks.length === 0) continue;
    prose += text.slice(from, start) + CHECK_MARK;
    from = end;
  }
  return prose + text.slice(from);
}
