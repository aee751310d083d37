import type { Chat, Scope } from "../../effects/api.ts";
import { wasPromoted } from "../../machines/aside/chart.ts";
import { waitingIn } from "../../machines/aside/workflow.ts";
import { clip } from "../../machines/rules/format.ts";
import type { World } from "../../machines/world.ts";
import type { ChatName, Exchange } from "../../persistence/chats.ts";
import { modelText } from "../../persistence/resources.ts";
import { oneLine, plain } from "../text.ts";

function assertNew({ aside }: World, id: string): void {
  if (!wasPromoted(aside.context, id)) return;
  const where = waitingIn(aside).some((waiting) => waiting.id === id) ? "is waiting for" : "has gone to";
  throw new Error(`This answer is already promoted, and ${where} the main work.`);
}

/** The latest answer. Throws why it cannot be promoted. */
export function promotable({ name, thread, pending }: Chat, world: World): Exchange {
  if (pending) throw new Error("An answer is still on its way. Promote it once it has ended.");
  const latest = thread.exchanges.at(-1);
  if (!latest) throw new Error(`There is no answer to promote. Ask first with /${name} <question>.`);
  assertNew(world, latest.id);
  return latest;
}

/** Queues the text as the review showed it, and says where it stands. Throws on a duplicate. */
export function promote(chat: ChatName, { id, question, answer }: Exchange, { send, world }: Scope): string {
  assertNew(world(), id);
  const text = modelText("aside#promoted", { id, chat, question: plain(question), answer: plain(answer) });
  send({ type: "aside.promote", id, title: clip(oneLine(question), 100), text });
  const { aside } = world();
  const position = waitingIn(aside).length;
  if (!aside.matches({ queued: "ready" }) && !aside.matches({ queued: "delivering" }))
    throw new Error("The answer has not been sent. It goes with your next prompt or resume.");
  if (position === 1 && aside.matches({ queued: "delivering" }))
    return "Promoted: the answer is going to the main work now.";
  return `Promoted: number ${position} in the queue. It goes when the running turn ends.`;
}
