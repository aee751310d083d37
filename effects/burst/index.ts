import { CUE_TYPE } from "../../machines/effects.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import type { Shared } from "../feature.ts";

/** Briefs the model for each burst. Offers the single nudge, which is the user's own request and needs no chart. */
export function goOnEffects({ pi }: App, { briefing }: Shared): { services: { nudge(): void } } {
  briefing.add("burst", {
    key: ({ burst }) => (burst.matches("on") ? burst.context.id : null),
    text: () => `${modelText("go-on#policy")}\n${modelText("go-on#burst")}`,
    withdrawal: () => modelText("go-on#withdrawn"),
  });
  function nudge(): void {
    briefing.once("nudge", modelText("go-on#policy"));
    const message = {
      customType: CUE_TYPE,
      content: modelText("go-on#nudge"),
      display: true,
      details: "go-on#nudge",
    };
    pi.sendMessage(message, { triggerTurn: true });
  }
  return { services: { nudge } };
}
