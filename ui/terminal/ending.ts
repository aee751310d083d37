import { type AssistantMessage, isContextOverflow } from "@earendil-works/pi-ai";
import type { App, Ending, Requests, RunEnd } from "../../effects/api.ts";
import { accountOf, providerOf } from "../../machines/rules/account-ids.ts";
import { needsLogin } from "../../machines/rules/provider-error.ts";
import { isUnattended } from "../../machines/status.ts";
import { STOPS } from "../../machines/stops.ts";

const RETRY = 'Your prompt is kept: send "continue" to retry.';

function remedy(message: AssistantMessage): string {
  const error = message.errorMessage ?? "";
  if (isContextOverflow(message)) return "The context is full. Use /compact, or /handoff to a fresh session.";
  const account = accountOf(message.provider);
  const login = account ? `/account add ${providerOf(message.provider)} ${account}` : "/login";
  if (needsLogin(error)) return `Sign in with ${login}, or choose another /model.`;
  if (/\b(402|429)\b|rate.?limit|usage limit|quota|credit/i.test(error))
    return "Wait for the limit to lift, or choose another /model.";
  return "If the error stays, choose another /model.";
}

function endingOf({ how, reply }: RunEnd): Ending {
  const failed = (advice: string): Ending => ({ outcome: "failed", advice });
  if (how === "interrupted") return { outcome: "stopped" };
  if (how === "failed" && reply) return failed(`${remedy(reply)} ${RETRY}`);
  if (reply?.stopReason === "length")
    return failed('The answer reached the output limit. Send "continue" for the rest.');
  const said = reply?.content.some((part) => part.type === "toolCall" || (part.type === "text" && part.text.trim()));
  return said ? { outcome: "done" } : failed(`The model sent no answer. ${RETRY}`);
}

/** Register this before whatever reads it from the same events. */
export function watchRequests({ pi, workflows, onRunEnd }: App): Requests {
  let busy = false;
  let reply: AssistantMessage | undefined;
  let own: Ending | undefined;
  /** The workflow that drove the request. Its verdict counts, not the model's last words. */
  let driver: "goal" | "burst" | undefined;

  function noteDriver(): void {
    const world = workflows.world();
    if (isUnattended(world)) driver = world.burst.hasTag("loop") ? "burst" : "goal";
  }
  function forget(): void {
    [own, driver] = [undefined, undefined];
  }
  workflows.subscribe((_ctx, { event }) => {
    // Tidying away a goal that has already ended stops nothing.
    if (event.type === "goal.clear" && driver === "goal" && !busy) forget();
    noteDriver();
  });
  pi.on("agent_start", () => {
    if (busy) return;
    [busy, reply, own, driver] = [true, undefined, undefined, undefined];
    noteDriver();
  });
  onRunEnd((end) => {
    [busy, reply, own] = [false, end.reply, endingOf(end)];
  });
  pi.on("session_tree", forget);

  function ending(): Ending | undefined {
    if (isUnattended(workflows.world())) return { outcome: "continuing" };
    if (!driver) return own;
    const cause = workflows.world()[driver].context.stop?.cause;
    if (cause === "proven" || cause === "reviewed")
      return { outcome: "done", changesListed: Boolean(workflows.world().goal.context.verdict?.changes) };
    if (cause === "done") return { outcome: "done" };
    if (cause === "reported" || cause === "unreviewed") return { outcome: "unchecked" };
    if (cause === "provider") return { outcome: "failed", advice: reply && remedy(reply) };
    return { outcome: "stopped", needsUser: cause !== undefined && STOPS[cause].needsUser };
  }
  return { busy: () => busy, ending };
}
