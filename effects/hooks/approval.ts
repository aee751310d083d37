import { type ExtensionContext, getAgentDir, ProjectTrustStore, parseArgs } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { plural } from "../../machines/rules/format.ts";
import { readJsonObject, updateJsonObject } from "../../persistence/files.ts";
import type { ProjectHooks } from "../../persistence/hooks-file.ts";
import { projectFile } from "../../persistence/project-store.ts";

const ANSWER_FILE = "hooks-approval.json";
/** The question, choices, borders and footer. */
const DIALOG_FRAME_ROWS = 16;
const NO = "No, skip them";
const YES = "Yes, run them";

/** Whether a project's hooks may run, and why. Only the first two let them. */
export type Standing = "trusted" | "approved" | "untrusted" | "declined" | "unapproved" | "broken";

export function standingOf(ctx: ExtensionContext, found: ProjectHooks): Standing {
  if (!ctx.isProjectTrusted()) return "untrusted";
  // Pi also calls a folder trusted when it saw nothing there to ask about, and it does not look for hooks.
  const decided = parseArgs(process.argv.slice(2)).projectTrustOverride;
  if (decided || new ProjectTrustStore(getAgentDir()).get(ctx.cwd)) return "trusted";
  const { hash, approved } = readJsonObject(projectFile(ctx.cwd, ANSWER_FILE));
  if (hash === found.hash) return approved === true ? "approved" : "declined";
  // A slip in an approved file must not lift its protection.
  return approved === true && found.faults.length > 0 ? "broken" : "unapproved";
}

/** Shows the commands and gives the user's answer, or undefined if the dialog was dismissed. */
export async function askApproval(
  ctx: ExtensionContext,
  found: ProjectHooks,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const question = `Run this project's ${plural(found.hooks.length, "hook")}? They run with your permissions.`;
  const pages = ctx.mode === "tui" ? screenfuls(listHooks(found)) : [listHooks(found)];
  for (const [index, page] of pages.entries()) {
    const onward = index === pages.length - 1 ? YES : `Show more (page ${index + 2} of ${pages.length})`;
    // Pi's `confirm` starts on Yes, where the Enter of someone already typing would land.
    const answer = await ctx.ui.select([question, ...page].join("\n"), [NO, onward], { signal });
    if (answer !== onward) return answer === NO ? false : undefined;
  }
  return true;
}

/** Pi cuts off a dialog that is too tall, and nobody may approve a command that they could not see. */
function screenfuls(lines: string[]): string[][] {
  const { columns = 80, rows = 24 } = process.stdout;
  const wrapped = lines.flatMap((line) => wrapTextWithAnsi(line, columns - 2));
  const size = Math.max(1, rows - DIALOG_FRAME_ROWS);
  return Array.from({ length: Math.ceil(wrapped.length / size) }, (_, n) => wrapped.slice(n * size, (n + 1) * size));
}

export function rememberAnswer(cwd: string, { hash }: ProjectHooks, approved: boolean): Promise<void> {
  return updateJsonObject(projectFile(cwd, ANSWER_FILE), (json) => void Object.assign(json, { hash, approved }));
}

/** One line a hook. Controls are spelt out rather than removed, since the shell would see them. */
export function listHooks({ files, hooks }: ProjectHooks): string[] {
  const spell = (char: string): string => (char === "\n" ? "\\n" : `\\u{${char.codePointAt(0)?.toString(16)}}`);
  const lines = hooks.map(({ event, matcher, command }) =>
    `  ${event}${matcher ? ` (${matcher.source})` : ""}: ${command}`.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spell),
  );
  return [`From ${files.join(" and ")}:`, ...lines];
}
