import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { clip } from "../../machines/rules/format.ts";
import { visible } from "../../machines/rules/visible.ts";
import { isUnattended } from "../../machines/status.ts";
import type { App } from "../api.ts";
import type { Finding } from "./rules/findings.ts";

export type Answer = "allowed" | "declined" | "unanswered" | "no-ui";

export interface Request {
  tool: string;
  /** The command, or the file's path. */
  subject: string;
  findings: Finding[];
}

const NO = "No";
const ONCE = "Yes, this once";
const MAX_LINES = 6;

export const isShell = (tool: string): boolean => tool === "bash" || tool === "powershell";

function dialogText(request: Request): string {
  const whole = visible(request.subject.trim());
  const shown = clip(whole.split("\n", MAX_LINES).join("\n"), 360);
  const reasons = [...Map.groupBy(request.findings, ({ rule }) => rule)].map(([rule, findings]) => {
    // The part at fault may be in what was cut, or hidden behind a variable.
    const unseen = findings.flatMap(({ subject }) => (subject && !shown.includes(subject) ? [subject] : []));
    const parts = unseen.length > 0 ? `: ${clip(visible(unseen.join("; ")).replaceAll("\n", " "), 150)}` : ".";
    return `It ${findings[0]?.reason} (${rule})${parts}`;
  });
  return [
    `Shell guard: allow this ${isShell(request.tool) ? "command" : request.tool}?`,
    "",
    shown.replace(/^/gm, "  "),
    ...(shown === whole ? [] : ["  (shortened)"]),
    "",
    ...reasons,
  ].join("\n");
}

/** Asks the user, one dialog at a time, and remembers what they allowed for the session. */
export function createConfirmer(app: App): (request: Request, ctx: ExtensionContext) => Promise<Answer> {
  const allowed = new Set<string>();
  let queue: Promise<unknown> = Promise.resolve();

  async function ask(request: Request, ctx: ExtensionContext): Promise<Answer> {
    const key = `${request.tool} ${request.subject.trim()}`;
    if (allowed.has(key)) return "allowed";
    if (!ctx.hasUI) return "no-ui";

    const always = `Yes, allow this ${isShell(request.tool) ? "command" : "file"} for the session`;
    const timeout = isUnattended(app.workflows.world()) ? app.settings.current.guard.timeoutSeconds * 1000 : undefined;
    // Pi's `timeout` draws the countdown, but ends just as Esc does; this tells the two apart.
    const deadline = timeout ? AbortSignal.timeout(timeout) : undefined;
    const signal = AbortSignal.any([deadline, ctx.signal].filter((each) => each !== undefined));
    const choice = await app.workflows.askUser(`Allow ${clip(visible(request.subject.trim()), 80)}?`, () =>
      ctx.ui.select(dialogText(request), [NO, ONCE, always], { timeout, signal, blockedKind: "permission" }),
    );
    if (choice === always) allowed.add(key);
    if (choice === ONCE || choice === always) return "allowed";
    return choice === undefined && deadline?.aborted ? "unanswered" : "declined";
  }

  return (request, ctx) => {
    const answer = queue.then(() => ask(request, ctx));
    queue = answer.catch(() => {});
    return answer;
  };
}
