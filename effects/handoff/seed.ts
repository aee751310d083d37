import { getCurrentSystemMessage } from "@earendil-works/pi-ai";
import { buildSessionProjection, type ExtensionContext, type SessionManager } from "@earendil-works/pi-coding-agent";
import { nextSessionOf } from "../../machines/handoff/next-session.ts";
import { clip } from "../../machines/rules/format.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import { initialWorld, type World } from "../../machines/world.ts";
import { CHOICE_ENTRY } from "../../persistence/account-choice.ts";
import { ENTRY_TYPE, Journal } from "../../persistence/journal.ts";
import { modelText } from "../../persistence/resources.ts";

const SUFFIX = " · handoff";

function nameOf(ctx: ExtensionContext, { handoff, goal }: World): string {
  const summary = handoff.context.draft?.document.split("\n").find((line) => /^[^#\s]/.test(line));
  const subject = (handoff.context.focus || goal.context.objective || summary || "Session").replace(
    /[\s\p{Cc}]+/gu,
    " ",
  );
  return (ctx.sessionManager.getSessionName()?.replace(SUFFIX, "") ?? clip(redactSecrets(subject), 60)) + SUFFIX;
}

/** Reads all that the new session needs while the old one is open, and returns what writes it. */
export function seedOf(ctx: ExtensionContext, world: World, paused: boolean): (session: SessionManager) => void {
  const { model, thinkingLevel } = ctx;
  const branch = ctx.sessionManager.getBranch();
  const account = branch.findLast((entry) => entry.type === "custom" && entry.customType === CHOICE_ENTRY);
  const system = getCurrentSystemMessage(buildSessionProjection(branch).messages);
  const { by, draft } = world.handoff.context;
  const document = draft?.document ?? "";
  // Only a summary is a model's account; a plan's opening is our own text.
  const content = by === "plan" ? document : modelText("handoff#document", { document });
  const [name, next] = [nameOf(ctx, world), nextSessionOf(world, paused, Date.now())];

  return (session) => {
    const append = (entry: unknown): void => void session.appendCustomEntry(ENTRY_TYPE, entry);
    new Journal(session.getSessionId(), initialWorld(), false, append).save(next, "handoff.opened");
    if (account?.type === "custom") session.appendCustomEntry(CHOICE_ENTRY, account.data);
    if (model) session.appendModelChange(model.provider, model.id);
    if (thinkingLevel) session.appendThinkingLevelChange(thinkingLevel);
    session.appendSessionInfo(name);
    // Otherwise the document would come before the system prompt.
    if (system) session.appendMessage(system);
    // Last, because the first user message is what writes the file: all of the above reach the disk with it.
    session.appendMessage({ role: "user", content, timestamp: Date.now() });
  };
}
