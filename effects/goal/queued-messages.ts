import type { App } from "../api.ts";
import { sessionOf } from "../pi/private-session.ts";

/** Pi's queue is in memory only, so a restart or a handoff before a paused goal's resume would lose what is in it. */
export function saveQueueOnPause({ workflows }: App): void {
  let wasPaused = false;
  workflows.subscribe((ctx) => {
    const isPaused = workflows.world().goal.matches({ unfinished: "paused" });
    const justPaused = isPaused && !wasPaused;
    wasPaused = isPaused;
    if (!justPaused || !ctx.hasPendingMessages()) return;
    const session = sessionOf(ctx);
    for (const text of [...session.getSteeringMessages(), ...session.getFollowUpMessages()])
      workflows.send({ type: "user.message", text, late: true });
  });
}
