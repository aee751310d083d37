import type { Theme } from "@earendil-works/pi-coding-agent";
import { truncateToWidth, visibleWidth } from "@earendil-works/pi-tui";
import type { App } from "../../effects/api.ts";
import { waitingIn } from "../../machines/aside/workflow.ts";
import { plural } from "../../machines/rules/format.ts";
import type { World } from "../../machines/world.ts";
import { oneLine } from "../text.ts";

const WIDGET = "statecraft-queue";
const LISTED = 3;
const HELD = "your next prompt or resume";

/** The count and when they go, then the first few questions. */
export function renderQueue(titles: string[], held: boolean, width: number, theme: Theme): string[] {
  const count = plural(titles.length, width < 30 ? "answer" : "side answer");
  const head = ` ${theme.fg(held ? "warning" : "accent", `» ${count} waiting`)}`;
  const when = theme.fg("dim", held ? ` · sent after ${HELD}` : " · sent when this turn ends");
  const rows = titles
    .slice(0, LISTED)
    .map((title, index) => `   ${theme.fg("dim", `${index + 1}.`)} ${theme.fg("muted", oneLine(title))}`);
  return [visibleWidth(head + when) <= width ? head + when : head, ...rows].map((line) =>
    truncateToWidth(line, width, "…"),
  );
}

/** Shows what waits: above the editor in the TUI, and elsewhere in a notice when it starts to wait for the user. */
export function showQueue({ workflows, notify }: App): void {
  let shown: World["aside"] | undefined;
  let wasHeld = false;

  workflows.subscribe(async (ctx) => {
    const { world, signal } = workflows.scope();
    if (world().aside === shown || (!shown && !world().aside.matches("queued"))) return;
    // A restore goes on to look for what was delivered already, in this same tick.
    await Promise.resolve();
    const { aside, goal } = world();
    if (signal.aborted || aside === shown) return;
    const titles = waitingIn(aside).map(({ title }) => title);
    const held =
      aside.matches({ queued: { held: "stopped" } }) ||
      (aside.matches({ queued: { held: "failed" } }) && !goal.matches({ unfinished: "active" }));
    if (ctx.mode === "tui") {
      const widget = (_tui: unknown, theme: Theme) => ({
        render: (width: number) => renderQueue(titles, held, width, theme),
        invalidate() {},
      });
      ctx.ui.setWidget(WIDGET, titles.length > 0 ? widget : undefined);
    } else if (held && !wasHeld) {
      const head = `${plural(titles.length, "promoted side answer")} waiting for ${HELD}:`;
      notify(ctx, [head, ...titles.map((title, index) => `${index + 1}. ${title}`)].join("\n"), "warning");
    }
    [shown, wasHeld] = [aside, held];
  });
}
