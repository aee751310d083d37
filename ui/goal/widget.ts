import type { App } from "../../effects/api.ts";
import { cached } from "../components/cached.ts";
import { renderWorkLine, type WorkLine } from "../components/work-line.ts";
import { onEscape } from "../escape.ts";
import { backgroundLineOf, goalLineOf } from "./lines.ts";

/** The lines above the editor, and Esc for the waits that they show. */
export function registerWorkLines({ pi, workflows, settings, piEditor }: App): void {
  /** A finished goal has its card in the transcript, so its line goes with the next prompt. */
  let movedOn = true;

  function read(): WorkLine[] {
    const world = workflows.world();
    const hidden =
      !settings.current.ui.goalLine ||
      (movedOn && world.goal.matches("complete")) ||
      world.goal.matches({ unfinished: "suspended" });
    return [hidden ? null : goalLineOf(world, Date.now()), backgroundLineOf(world, Date.now())].filter(
      (line) => line !== null,
    );
  }

  pi.on("agent_start", () => {
    movedOn = true;
  });

  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui") return;
    ctx.ui.setWidget("statecraft-goal", (tui, theme) => {
      let countdown: NodeJS.Timeout | undefined;
      const update = (): void => {
        const { goal, burst } = workflows.world();
        if (goal.matches("unfinished")) movedOn = false;
        // During a run Pi's spinner redraws, and at rest nothing changes.
        clearInterval(countdown);
        if (goal.context.wait?.until || burst.context.wait?.until)
          countdown = setInterval(() => tui.requestRender(), 1000);
        tui.requestRender();
      };
      update();
      const unsubscribe = workflows.subscribe(update);
      const release = onEscape(ctx, () => {
        const world = workflows.world();
        const waits =
          world.run.matches("idle") &&
          ctx.isIdle() &&
          [world.goal, world.burst, world.handoff].some((chart) => chart.hasTag("busy"));
        if (waits && piEditor.isPromptFocused(ctx, tui)) workflows.send({ type: "user.escaped" });
      });
      return {
        ...cached(read, (lines, width) => lines.flatMap((line) => renderWorkLine(line, width, theme))),
        dispose() {
          clearInterval(countdown);
          unsubscribe();
          release();
        },
      };
    });
  });
}
