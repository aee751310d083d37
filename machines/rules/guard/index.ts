import { Findings, type Judgement, type UserRules } from "./findings.ts";
import { carries, secretsIn } from "./marks.ts";
import { isOwnSetting, type Place, resolvePath, secretRule } from "./paths.ts";
import type { RuleId } from "./policy.ts";
import { Shell } from "./shell.ts";

interface CommandJudgement extends Judgement {
  /** It prints lines from files that it does not name, so its output needs `withholdSecrets`. */
  searches: boolean;
}

export function judgeCommand(command: string, place: Place, user: UserRules = {}): CommandJudgement {
  const findings = new Findings(user);
  let shown = "";
  try {
    shown = new Shell(place, findings).run(command, "");
  } catch {
    // Too deep or too long to follow. What was found before that still counts.
    findings.add(["unreadable"]);
  }
  findings.add(secretsIn(shown));
  return { ...findings.worst, searches: carries(shown, "search") };
}

export function judgeRules(rules: RuleId[], user: UserRules): Judgement {
  const findings = new Findings(user);
  findings.add(rules);
  return findings.worst;
}

/** `paths` are the names of one file: as given, and with its links followed. */
export function judgeFile(access: "read" | "write", paths: string[], place: Place, user: UserRules): Judgement {
  const ruleFor = (path: string): RuleId | undefined =>
    access === "read" ? secretRule(path, place) : isOwnSetting(path, place) ? "own-settings" : undefined;
  return judgeRules(
    paths.flatMap((path) => ruleFor(resolvePath(place.cwd, path)) ?? []),
    user,
  );
}

/**
 * Blanks the lines of a search's output that came from a secret file. Refusing the search instead would stop
 * nearly every search of a project's root. Lines start `path:` or, around a match, `path-`.
 */
export function withholdSecrets(output: string, folder: string, place: Place, user: UserRules, note: string): string {
  const isSecret = (path: string): boolean => {
    const rule = secretRule(resolvePath(folder, path), place);
    return rule !== undefined && user.rules?.[rule] !== "allow";
  };
  return output.replace(/^.+$/gm, (line) => {
    for (const { index, 0: separator } of line.slice(0, 400).matchAll(/(?<![\s-])[:-](\d+[:-])?/g)) {
      if (isSecret(line.slice(0, index))) return `${line.slice(0, index)}${separator} ${note}`;
      if (separator.includes(":") || line[index + separator.length] === " ") break;
    }
    return line;
  });
}
