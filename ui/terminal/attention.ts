import { basename } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, Requests } from "../../effects/api.ts";
import { oneLine } from "../text.ts";

// The tab title and the bell, for a user who is looking elsewhere.

const TITLES = {
  rest: "",
  running: "▸ running · ",
  needsYou: "? needs you · ",
  done: "✓ done · ",
  unchecked: "○ done, not checked · ",
  stopped: "■ stopped · ",
  failed: "✗ failed · ",
};
type Activity = keyof typeof TITLES;

export function registerAttention({ pi, settings, workflows, onRunEnd }: App, requests: Requests): void {
  let screen: ExtensionContext | undefined;
  let shown: Activity = "rest";
  let pending: NodeJS.Immediate | undefined;
  let asking = false;
  /** A dialog that follows a key press with no work in between is one the user opened. */
  let typedLast = false;

  function activity(): Activity {
    const { goal, plan } = workflows.status();
    if (asking || goal?.state === "needs-you" || plan.state === "approving") return "needsYou";
    const ending = requests.ending();
    if (requests.busy() || ending?.outcome === "continuing") return "running";
    return ending?.needsUser ? "needsYou" : (ending?.outcome ?? "rest");
  }

  function show(ctx: ExtensionContext, now: Activity): void {
    const names = ["π", pi.getSessionName(), basename(ctx.cwd)].filter(Boolean).join(" - ");
    if (settings.current.ui.title) ctx.ui.setTitle(TITLES[now] + oneLine(names));
  }

  /** Waits for the events of one moment to pass, so that the gap between two chained runs is not an end. */
  function update(): void {
    if (!screen) return;
    pending ??= setImmediate((ctx) => {
      pending = undefined;
      const now = activity();
      if (now === shown) return;
      const rings = (shown === "running" || asking) && now !== "stopped" && now !== "rest";
      if (rings && settings.current.completionSound) process.stdout.write("\x07");
      shown = now;
      show(ctx, now);
    }, screen);
  }

  /** Pi writes its own title after these events. */
  function retitle(): void {
    if (screen) setImmediate(() => screen && shown !== "rest" && show(screen, shown));
  }

  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui") return;
    screen = ctx;
    ctx.ui.onTerminalInput(() => {
      typedLast = true;
      return undefined;
    });
    update();
  });
  pi.on("resources_discover", retitle);
  pi.on("session_info_changed", retitle);
  pi.on("session_shutdown", () => {
    if (screen && shown !== "rest") show(screen, "rest");
    clearImmediate(pending);
    [screen, pending] = [undefined, undefined];
  });

  workflows.subscribe(update);
  pi.on("agent_start", update);
  onRunEnd(update);
  pi.on("session_tree", update);
  const worked = (): void => {
    typedLast = false;
  };
  pi.on("message_end", worked);
  pi.on("tool_execution_start", worked);
  pi.on("tool_execution_end", worked);
  pi.on("ui_prompt_start", () => {
    asking = !typedLast && (requests.busy() || shown === "running");
    update();
  });
  pi.on("ui_prompt_end", () => {
    asking = false;
    update();
  });
}
