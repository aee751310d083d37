import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import { buildSessionProjection, type ExtensionContext, type SessionManager } from "@earendil-works/pi-coding-agent";
import { step } from "../../machines/orchestrator.ts";
import { clip } from "../../machines/rules/format.ts";
import { initialWorld, type World } from "../../machines/world.ts";
import { ENTRY_TYPE, Journal } from "../../persistence/journal.ts";
import { modelText } from "../../persistence/resources.ts";

const SUFFIX = " · handoff";
const ACCOUNT_ENTRY = "statecraft-account";

/** An unfinished goal, the modes' locks and waiting side answers move. The rest belongs to the old context. */
function carried(world: World, paused: boolean): World {
  const blank = initialWorld();
  const goal = world.goal.matches("unfinished") ? world.goal : blank.goal;
  const next = { ...blank, goal, plan: world.plan, semantic: world.semantic, aside: world.aside };
  return paused ? step(next, { type: "goal.pause", at: Date.now() }).world : next;
}

function nameOf(ctx: ExtensionContext, { handoff, goal }: World): string {
  const summary = handoff.context.draft?.document.split("\n").find((line) => /^[^#\s]/.test(line));
  const subject = (handoff.context.focus || goal.context.objective || summary || "Session").replace(
    /[\s\p{Cc}]+/gu,
    " ",
  );
  return (ctx.sessionManager.getSessionName()?.replace(SUFFIX, "") ?? clip(subject, 60)) + SUFFIX;
}

/** Reads all that the new session needs while the old one is open, and returns what writes it. */
export function seedOf(ctx: ExtensionContext, world: World, paused: boolean): (session: SessionManager) => void {
  const { model, thinkingLevel } = ctx;
  const branch = ctx.sessionManager.getBranch();
  const account = branch.findLast((entry) => entry.type === "custom" && entry.customType === ACCOUNT_ENTRY);
  const system = getCurrentSystemMessage(buildSessionProjection(branch).messages);
  const content = modelText("handoff#document", { document: world.handoff.context.draft?.document ?? "" });
  const [name, next] = [nameOf(ctx, world), carried(world, paused)];

  return (session) => {
    const append = (entry: unknown): void => void session.appendCustomEntry(ENTRY_TYPE, entry);
    new Journal(session.getSessionId(), initialWorld(), false, append).save(next, "handoff.opened");
    if (account?.type === "custom") session.appendCustomEntry(ACCOUNT_ENTRY, account.data);
    if (model) session.appendModelChange(model.provider, model.id);
    if (thinkingLevel) session.appendThinkingLevelChange(thinkingLevel);
    session.appendSessionInfo(name);
    // Otherwise the document would come before the system prompt.
    if (system) session.appendMessage(system);
    // Last, because the first user message is what writes the file: all of the above reach the disk with it.
    session.appendMessage({ role: "user", content, timestamp: Date.now() });
  };
}
