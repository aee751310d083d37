// What one simple command is for, judged by its words alone.
import * as known from "./programs.ts";
import { hasRewritingShortFlag, hasRewritingWord } from "./rewriting.ts";

export type Kind =
  /** It tests, lints, builds or checks types. */
  | "check"
  /** It may be a check, if the user says that it must pass. */
  | "other"
  | "display"
  /** It deploys, installs, serves or rewrites. */
  | "action"
  | "setup"
  /** It lacks its script or subcommand, as `npm run` does. */
  | "incomplete";

/** `./vendor/bin/phpunit` is `phpunit`, and `python3.12` is `python`. */
export function programOf(word: string): string {
  return word
    .slice(word.lastIndexOf("/") + 1)
    .replace(/@[\w.]+$|\.(?:exe|bat|cmd)$/, "")
    .replace(/^python[\d.]+$/, "python");
}

const FAMILIES = [
  known.WRAPPERS,
  known.WRAPPING_SUBCOMMANDS,
  known.SCRIPT_RUNNERS,
  known.TARGET_RUNNERS,
  known.INTERPRETERS,
  known.CHECKERS,
  known.CHECKING_SUBCOMMANDS,
  known.CHECKING_FLAGS,
  known.FORMATTERS,
];

export function isDevelopmentTool(word: string): boolean {
  const program = programOf(word);
  return FAMILIES.some((family) => family.has(program));
}

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** Judges the name of a script, a target or a file: `test:unit`, `assembleDebug`, `run-checks.sh`. */
export function kindOfName(name: string): Kind {
  const parts = name
    // In `assembleDebug` it names a build variant, where in `test:debug` it starts a debugger.
    .replace(/(?<=[a-z])Debug/g, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  const has = (words: ReadonlySet<string>): boolean => parts.some((part) => words.has(part));
  if (has(known.ACTING_MODES)) return "action";
  if (known.CHECK_WORDS.has(parts[0] ?? "") || parts.at(-1) === "check") return "check";
  if (has(known.ACTION_WORDS)) return "action";
  return has(known.CHECK_WORDS) ? "check" : "other";
}

/** The index of each word that is neither a flag, a flag's value nor an assignment. */
function operandIndexes(args: string[]): number[] {
  const isValue = (index: number): boolean => known.TAKES_VALUE.test(args[index - 1] ?? "");
  return args.flatMap((word, index) => (/^[-+]/.test(word) || isAssignment(word) || isValue(index) ? [] : [index]));
}

const operandsOf = (args: string[]): string[] => operandIndexes(args).map((index) => args[index] as string);

/** The command that `words` hands on to, or null if it runs by itself. */
function wrappedBy([first = "", ...args]: string[]): string[] | null {
  if (isAssignment(first)) return args;
  const program = programOf(first);
  const [subcommand = args.length, next = args.length] = operandIndexes(args);
  if (program === "timeout") return args.slice(next);
  if (known.WRAPPERS.has(program)) return args.slice(subcommand);
  if (known.WRAPPING_SUBCOMMANDS.get(program)?.has(args[subcommand] ?? "")) return args.slice(next);
  if (/^(?:python|py|coverage)$/.test(program) && args.includes("-m")) return args.slice(args.indexOf("-m") + 1);
  if (/^docker(?:-compose)?$/.test(program) && args.some((word) => word === "run" || word === "exec")) {
    const inner = args.findIndex(isDevelopmentTool);
    return inner < 0 ? null : args.slice(inner);
  }
  const handsOn = known.INTERPRETERS.has(program) || /^(?:pnpm|yarn|bun)$/.test(program);
  const tool = programOf(args[subcommand] ?? "");
  const isTool = known.CHECKERS.has(tool) || known.CHECKING_SUBCOMMANDS.has(tool) || known.FORMATTERS.has(tool);
  return handsOn && isTool ? args.slice(subcommand) : null;
}

/** Enough for `CI=1 timeout 60 uv run python -m pytest`. */
const MOST_WRAPPERS = 8;

/** The command without what only starts it: `pytest -q` for `CI=1 uv run pytest -q`. */
export function unwrap(words: string[]): string[] {
  let command = words;
  for (let depth = 0; depth < MOST_WRAPPERS; depth++) {
    const inner = wrappedBy(command);
    if (!inner) break;
    command = inner;
  }
  return command;
}

function kindOfScript(program: string, args: string[]): Kind {
  // In pnpm, `-w` means the workspace's root and takes no value.
  const operands = operandsOf(program === "pnpm" ? args.filter((word) => word !== "-w") : args);
  if (program === "yarn" && operands[0] === "workspace") operands.splice(0, 2);
  if (/^(?:run-many|affected)$/.test(operands[0] ?? "")) return kindOfName(args.join(" "));
  const runs = /^(?:run|run-script|task)$/.test(operands[0] ?? "");
  const script = operands[runs ? 1 : 0];
  if (!script) return "incomplete";
  // An unknown flag may take the script as its value, and `npm run` alone exits 0.
  const flag = args[args.lastIndexOf(script) - 1] ?? "";
  if (runs && /^--[^=]+$/.test(flag) && !known.RUN_SWITCH.test(flag)) return "incomplete";
  if (!runs && /^(?:ci|i)$/.test(script)) return "action";
  if (!runs && /^(?:ls|list|outdated|view|why)$/.test(script)) return "display";
  // Only npm insists on `run` before a script's name.
  if (!runs && program === "npm" && !/^(?:t|test|audit)$/.test(script)) return "action";
  return script === "t" ? "check" : kindOfName(script);
}

function kindOfTargets(program: string, args: string[]): Kind {
  const targets = operandsOf(args);
  if (targets.length === 0) return program === "make" ? "other" : "incomplete";
  // A clean build is still a build.
  const kinds = targets
    .filter((target) => target !== "clean")
    .map((target) => (/^(?:all|package)$/.test(target) ? "check" : kindOfName(target)));
  if (kinds.length === 0 || kinds.includes("action")) return "action";
  return kinds.includes("check") ? "check" : "other";
}

function kindOfFile(path: string, [subcommand = ""]: string[]): Kind {
  if (known.ACTION_WORDS.has(subcommand)) return "action";
  return known.CHECK_WORDS.has(subcommand) && path.includes("/") ? "check" : kindOfName(programOf(path));
}

export function kindOf(words: string[]): Kind {
  const [first, ...args] = unwrap(words);
  if (first === undefined) return words.every(isAssignment) ? "setup" : "incomplete";
  const program = programOf(first);
  const hasFlag = (flag: RegExp | undefined): boolean => args.some((word) => flag?.test(word));
  const operands = operandsOf(args);
  const [subcommand = ""] = operands;

  if (!known.DISPLAYS.has(program) && (hasRewritingWord(words) || hasRewritingShortFlag(program, args)))
    return "action";
  if (known.SETUP.has(first)) return "setup";
  if (known.DISPLAYS.has(program)) {
    if (known.ACTION_WORDS.has(subcommand) && program === "git") return "action";
    return hasFlag(known.ASSERTING_FLAGS.get(program)) ? "other" : "display";
  }
  if (known.ASSERTIONS.has(first)) return args.length > 0 ? "other" : "incomplete";
  if (known.ACTING_PROGRAMS.has(program) || hasFlag(known.ACTING_FLAG)) return "action";
  if (hasFlag(known.DISPLAYING_FLAG)) return "display";
  const formats = known.FORMATTERS.has(program) || /^(?:fmt|format)$/.test(subcommand);
  if (formats) return hasFlag(known.ONLY_COMPARES) || args.includes("-check") ? "check" : "action";
  if (hasFlag(known.CHECKING_FLAGS.get(program))) return "check";
  if (known.CHECKERS.has(program)) {
    const watches = /^(?:tsc|vitest|mocha)$/.test(program) && args.includes("-w");
    return watches || /^(?:watch|dev|install)$/.test(subcommand) ? "action" : "check";
  }
  if (known.SCRIPT_RUNNERS.has(program)) return kindOfScript(program, args);
  if (known.TARGET_RUNNERS.has(program)) return kindOfTargets(program, args);
  if (known.CHECKING_SUBCOMMANDS.get(program)?.has(subcommand)) return "check";
  if (known.INTERPRETERS.has(program)) {
    if (subcommand) return kindOfFile(subcommand, operands.slice(1));
    return args.length > 1 ? "other" : "incomplete";
  }
  if (isDevelopmentTool(first) && !subcommand) return "incomplete";
  if (first.includes("/") || /\.(?:sh|py)$/.test(first)) return kindOfFile(first, operands);
  const acts = operands.slice(0, 2).some((word) => known.ACTION_WORDS.has(word) || word === "watch");
  return acts ? "action" : "other";
}
