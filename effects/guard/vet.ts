import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";
import { type Answer, createConfirmer, isShell } from "./confirm.ts";
import type { Finding } from "./rules/findings.ts";

export interface Guard {
  /** Null if the tool call may run. Asks the user where the rules say so. */
  vetCall(tool: string, input: Record<string, unknown>, ctx: ExtensionContext): Promise<Refusal | null>;
  /** Null if the command may run, else the refusal for the user. Confirms as for the model's own commands. */
  vetCommand(command: string, ctx: ExtensionContext): Promise<string | null>;
  /** How many calls and commands it has refused. */
  refusals(): number;
}

interface Refusal {
  cause: Exclude<Answer, "allowed"> | "blocked";
  findings: Finding[];
}

const CAUSES: Record<Refusal["cause"], string> = {
  blocked: "The shell guard blocks this command",
  declined: "The shell guard asked, and this command was not allowed",
  unanswered: "The shell guard asked about this command, and no answer came in time",
  "no-ui": "The shell guard must ask about this command, and cannot in this mode",
};

export const distinct = (findings: Finding[], describe: (finding: Finding) => string): string[] => [
  ...new Set(findings.map(describe)),
];

export function createGuard(app: App): Guard {
  const { settings } = app;
  const confirm = createConfirmer(app);
  let refusals = 0;

  async function vetCall(tool: string, input: Record<string, unknown>, ctx: ExtensionContext): Promise<Refusal | null> {
    if (!settings.current.guard.enabled) return null;
    const { judgeCall } = await import("./judge.ts");
    const { verdict, findings } = judgeCall(tool, input, ctx.cwd, settings.current.guard);
    if (verdict === "allow") return null;
    const subject = String(isShell(tool) ? input.command : (input.path ?? "."));
    const cause = verdict === "block" ? "blocked" : await confirm({ tool, subject, findings }, ctx);
    if (cause === "allowed") return null;
    refusals++;
    return { cause, findings };
  }

  return {
    vetCall,
    refusals: () => refusals,
    async vetCommand(command, ctx) {
      const refusal = await vetCall("bash", { command }, ctx);
      if (!refusal) return null;
      const reasons = distinct(refusal.findings, ({ reason, rule }) => `${reason} (${rule})`);
      return `${CAUSES[refusal.cause]}: it ${reasons.join(" and ")}.`;
    },
  };
}
