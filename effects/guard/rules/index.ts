import { Findings, type Judgement, type UserRules } from "./findings.ts";
import { carries, secretsIn } from "./marks.ts";
import { isOwnSetting, isSecretName, type Place, resolvePath, secretRule } from "./paths.ts";
import type { RuleId } from "./policy.ts";
import { Shell } from "./shell.ts";

interface CommandJudgement extends Judgement {
  /** If it prints lines from files that it does not name, the folders to give `withholdSecrets`. */
  searched: string[];
}

export function judgeCommand(command: string, place: Place, user: UserRules = {}): CommandJudgement {
  const findings = new Findings(user);
  const shell = new Shell(place, findings);
  let shown = "";
  try {
    shown = shell.run(command, "");
  } catch {
    // Too deep or too long to follow. What was found before that still counts.
    findings.add(["unreadable"]);
  }
  findings.add(secretsIn(shown));
  return { ...findings.worst, searched: carries(shown, "search") ? [place.cwd, ...shell.files.entered] : [] };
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

/** Perhaps after a line number. A short value or a `$reference` is no secret. */
const ASSIGNMENT = /^(\s*(?:\d+[:\t-])?(?:export )?(\w+)=)["']?[^\s$"'`]{8}/;

/**
 * Blanks the lines of a search's output that came from a secret file. Refusing the search instead would stop
 * nearly every search of a project's root. Lines start `path:` or, around a match, `path-`. A line that has lost
 * its file's name is blanked if it assigns a secret.
 */
export function withholdSecrets(
  output: string,
  folders: string[],
  place: Place,
  user: UserRules,
  note: string,
): string {
  const isSecret = (path: string): boolean =>
    folders.some((folder) => {
      const rule = secretRule(resolvePath(folder, path), place);
      return rule !== undefined && user.rules?.[rule] !== "allow";
    });
  return output.replace(/^.+$/gm, (line) => {
    const [, start, name = ""] = ASSIGNMENT.exec(line) ?? [];
    if (isSecretName(name) && user.rules?.["secret-file"] !== "allow") return `${start}${note}`;
    for (const { index, 0: separator } of line.slice(0, 400).matchAll(/(?<![\s-])[:\0-](\d+[:-])?/g)) {
      if (isSecret(line.slice(0, index))) return `${line.slice(0, index)}${separator} ${note}`;
      if (separator.includes(":") || line[index + separator.length] === " ") break;
    }
    return line;
  });
}
