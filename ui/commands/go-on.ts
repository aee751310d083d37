import { randomUUID } from "node:crypto";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import { refusalOf } from "../../machines/admission.ts";
import { keysOf } from "../../persistence/settings/keys.ts";

export function registerGoOnCommands(
  { pi, workflows, settings, command, invoke, notify }: App,
  { nudge }: { nudge(): void },
): void {
  const isOn = (): boolean => workflows.world().burst.matches("on");

  /** The event that starts a burst. Throws if a nudge has no place now. */
  function start(ctx: ExtensionContext) {
    const event = {
      type: "burst.start",
      id: randomUUID().slice(0, 8),
      limit: settings.current.burst.maxNudges,
    } as const;
    const refusal = refusalOf(workflows.world(), event);
    if (refusal) throw new Error(refusal);
    if (ctx.isIdle() && !ctx.sessionManager.getBranch().some(({ type }) => type === "message"))
      throw new Error("There is nothing to go on with yet. Give Pi a task first.");
    return event;
  }

  function setMode(on: boolean, ctx: ExtensionContext): void {
    if (on === isOn()) notify(ctx, `Go-on mode is already ${on ? "on" : "off"}.`);
    else workflows.send(on ? start(ctx) : { type: "burst.stop" });
  }

  command("go-on", {
    description: "Nudge Pi to take the next step",
    words: { mode: "Keep nudging until the work is done" },
    run(args, ctx) {
      if (args.toLowerCase() === "mode") return setMode(true, ctx);
      if (args) throw new Error("Usage: /go-on, or /go-on mode");
      start(ctx);
      if (isOn() || !ctx.isIdle()) throw new Error("Pi is still working. /go-on mode nudges it whenever it stops.");
      nudge();
    },
  });

  command("go-on-mode", {
    description: "Start or stop a burst of nudges",
    words: { on: "Start", off: "Stop" },
    run(args, ctx) {
      if (!/^(?:on|off|status|)$/i.test(args)) throw new Error("Usage: /go-on-mode [on|off|status]");
      if (/status/i.test(args)) return notify(ctx, `Go-on mode is ${isOn() ? "on" : "off"}.`);
      setMode(args ? args.toLowerCase() === "on" : !isOn(), ctx);
    },
  });

  const { goOn, goOnMode } = settings.current.keys;
  for (const key of keysOf(goOn)) pi.registerShortcut(key, { description: "Go on", handler: () => invoke("/go-on") });
  for (const key of keysOf(goOnMode))
    pi.registerShortcut(key, { description: "Go-on mode", handler: () => invoke("/go-on-mode") });
}
