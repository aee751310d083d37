import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, Handlers, ModeServices } from "../../effects/api.ts";
import { visible } from "../../machines/rules/visible.ts";
import { anyHas } from "../../machines/world.ts";
import { modelText } from "../../persistence/resources.ts";
import { briefLook } from "../components/tool-look.ts";
import { oneLine } from "../text.ts";

async function approves(ctx: ExtensionContext, summary: string, diff: string, signal: AbortSignal): Promise<boolean> {
  const message = `Apply this patch? ${oneLine(summary)}`;
  if (ctx.mode !== "tui") return ctx.ui.confirm(message, visible(diff), { signal });
  const [{ showPanel }, { patchScreen }] = await Promise.all([import("../show-panel.ts"), import("./screen.ts")]);
  const blocked = { kind: "permission", message } as const;
  return (await showPanel<boolean>(ctx, (host) => patchScreen(host, summary, diff), { signal, blocked })) === true;
}

export function semanticScreens(
  { workflows, command, notify }: App,
  semantic: ModeServices<string | null>,
): Handlers<"reviewPatch"> {
  semantic.install(
    briefLook(({ intent = "patch", query, text, summary }) => ({
      title: String(intent),
      subject: String(text || query || summary || ""),
    })),
  );

  command("semantic", {
    description: "Limit the model to intents and patches that you approve",
    words: { on: "Start", off: "Stop" },
    async run(args, ctx) {
      if (!/^(?:on|off|status|)$/i.test(args)) throw new Error("Usage: /semantic [on|off|status]");
      const isOn = workflows.world().semantic.matches("on");
      if (/status/i.test(args)) return notify(ctx, `Semantic mode is ${isOn ? "on" : "off"}.`);
      const on = args ? args.toLowerCase() === "on" : !isOn;
      if (on === isOn) return notify(ctx, `Semantic mode is already ${on ? "on" : "off"}.`);
      if (!on) {
        semantic.leave(ctx);
        return notify(ctx, "Semantic mode is off.");
      }
      const check = await semantic.enter(ctx);
      const proof = check
        ? `then verified by ${check}`
        : "but no check was found to verify it; a goal's --check gives one";
      notify(ctx, `Semantic mode is on. Each patch is yours to approve, ${proof}.`);
    },
  });

  return {
    async reviewPatch({ job, summary, diff }, scope) {
      const { ctx, send, world } = scope;
      const refuse = (text: string): void =>
        send({ type: "semantic.refused", job, reason: modelText(text), final: true });
      if (!ctx.hasUI) {
        notify(ctx, visible(diff));
        notify(ctx, "The patch was not applied: approval needs a UI.", "warning");
        refuse("semantic#no-ui");
        // A goal would spend its remaining turns on patches that nobody can approve.
        if (anyHas(world(), "in-turn")) send({ type: "fault", message: "a patch needs approval, which needs a UI" });
        return;
      }
      const signal = scope.job(job);
      const approved = await workflows.askUser(`Apply the patch? ${oneLine(summary)}`, () =>
        approves(ctx, summary, diff, signal),
      );
      if (approved) send({ type: "semantic.approved", job });
      else refuse("semantic#declined");
    },
  };
}
