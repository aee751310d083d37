import { bullets, clip } from "../rules/format.ts";
import { type Check, isFailure } from "./checks.ts";
import type { Goal } from "./context.ts";

// Why a claim was refused, in words for the user.

const SHOWN_LINES = 6;

/** The start of each failing check's failure, with the path of its log. */
export function failureLines(checks: Check[], most = SHOWN_LINES): string[] {
  return checks.flatMap(({ now }) => {
    if (!isFailure(now)) return [];
    const lines = now.failure.split("\n").filter((line) => line.trim());
    return [...lines.slice(0, most).map((line) => clip(line, 200)), ...(now.log ? [`Whole log: ${now.log}`] : [])];
  });
}

/** `answer` is the name of the text that the model got. Undefined unless that was a refusal. */
export function refusalText(answer: string, { verdict, checks, toRestore, gaps }: Goal): string | undefined {
  if (answer === "goal#refused") return [`Completion refused: ${verdict?.summary}`, ...failureLines(checks)].join("\n");
  if (answer === "goal#weakened")
    return `Completion refused: the ${checks.length > 0 ? "checks" : "tests"} were weakened\n${bullets(toRestore)}`;
  if (answer === "goal#rejected") return `Completion refused: the review found gaps\n${bullets(gaps)}`;
  return undefined;
}
