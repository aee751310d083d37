import type { Call } from "./call.ts";
import { unmarked } from "./marks.ts";
import { LEAVE_IT, POLICY, type Rule, type RuleId, type Verdict } from "./policy.ts";

/** The user's own changes to the policy. */
export interface UserRules {
  rules?: Partial<Record<RuleId, Verdict>>;
  allow?: string[];
  confirm?: string[];
  block?: string[];
}

export interface Finding extends Rule {
  /** A rule's id, or the setting that holds the user's own pattern. */
  rule: string;
  /** The simple command at fault, where there is one. */
  subject?: string;
}

function wordMatches(pattern: string, word = ""): boolean {
  const source = pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*");
  return new RegExp(`^${source}$`, "s").test(word);
}

/** The program, then the pattern's other words in order, with anything between them: hard to slip past. */
function matchesLoosely(pattern: string, call: Call): boolean {
  const [program = "", ...words] = pattern.trim().split(/\s+/);
  if (!wordMatches(program, call.name) && !wordMatches(program, call.argv[0])) return false;
  const matched = call.args.reduce(
    (count, arg) => count + Number(count < words.length && wordMatches(words[count] ?? "", arg)),
    0,
  );
  return words.slice(matched).every((word) => word === "*");
}

/** Word for word, so that allowing `rm -rf dist` allows nothing more. A last `*` stands for any further words. */
function matchesExactly(pattern: string, { argv }: Call): boolean {
  const words = pattern.trim().split(/\s+/);
  const fits = words.at(-1) === "*" ? argv.length >= words.length - 1 : argv.length === words.length;
  const climbs = (at: number): boolean =>
    /(^|\/)\.\.(\/|$)/.test(argv[at] ?? "") && words[at] !== "*" && words[at] !== argv[at];
  return fits && words.every((word, at) => wordMatches(word, argv[at]) && !climbs(at));
}

/** The rules that a tool call has met so far, with the user's changes applied. */
export class Findings {
  readonly #user: UserRules;
  readonly #found = new Map<string, Finding>();

  constructor(user: UserRules) {
    this.#user = user;
  }

  vouchesFor(call: Call): boolean {
    return this.#user.allow?.some((pattern) => matchesExactly(pattern, call)) ?? false;
  }

  add(rules: RuleId[], call?: Call): void {
    for (const rule of rules) {
      const verdict = this.#user.rules?.[rule] ?? POLICY[rule].verdict;
      const lifted = verdict === "confirm" && rule !== "own-settings" && call && this.vouchesFor(call);
      if (verdict !== "allow" && !lifted) this.#keep({ ...POLICY[rule], verdict, rule }, call);
    }
    for (const verdict of ["block", "confirm"] as const) {
      const pattern = call && this.#user[verdict]?.find((candidate) => matchesLoosely(candidate, call));
      if (!pattern || (verdict === "confirm" && this.vouchesFor(call))) continue;
      this.#keep(
        { verdict, rule: `guard.${verdict}`, reason: `matches the user's rule "${pattern}"`, instead: LEAVE_IT },
        call,
      );
    }
  }

  #keep(finding: Finding, call?: Call): void {
    const subject = call && unmarked(call.argv.join(" "));
    this.#found.set(`${finding.rule} ${subject}`, { ...finding, subject });
  }

  /** The worst verdict, and the findings that have it. */
  get worst(): Judgement {
    const all = [...this.#found.values()];
    const blocks = all.filter(({ verdict }) => verdict === "block");
    const findings = blocks.length > 0 ? blocks : all;
    return { verdict: findings[0]?.verdict ?? "allow", findings };
  }
}

export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
}
