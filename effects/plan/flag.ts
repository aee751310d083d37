import { parseArgs } from "@earendil-works/pi-coding-agent";
import { isGoalUnderWay } from "../../machines/goal/status.ts";
import type { App, PlanServices } from "../api.ts";
import { gateOf } from "../gate.ts";

export function registerPlanFlag(app: App, plan: PlanServices): void {
  const { pi, workflows, session, notify } = app;
  const { unknownFlags, help, fileArgs } = parseArgs(process.argv.slice(2));
  const given = unknownFlags.get("plan");
  // Pi exits if two packages declare one flag, so a command line that does not use ours is spared it.
  if (/^pi(-rpc)?$/.test(process.title) && given === undefined && !help) return;
  pi.registerFlag("plan", { description: "Start in plan mode", type: "boolean" });
  // Pi takes the prompt that follows the flag for its value, and then drops it.
  const task = typeof given === "string" && given !== "true" ? given.trim() : "";

  pi.on("session_start", ({ reason }, ctx) => {
    if (reason !== "startup" || !pi.getFlag("plan")) return;
    // Whatever the session was doing, the user asked for the lock.
    if (isGoalUnderWay(workflows.world())) workflows.send({ type: "goal.pause" });
    gateOf(app).leaveAllBut("plan");
    plan.enter(task, ctx);
    const obstacle = plan.obstacle();
    if (obstacle) notify(ctx, obstacle, "warning");
    if (!task) return;
    // Pi has a first prompt of its own, which belongs with the task. A bare line end on stdin makes none.
    if (ctx.mode !== "rpc" && (fileArgs.length > 0 || (!ctx.hasUI && process.stdin.bytesRead > 2))) {
      const stopJoining = pi.on("input", ({ text }) => {
        stopJoining();
        return { action: "transform", text: `${task}\n\n${text}` };
      });
      return;
    }
    // This event follows every package's `session_start`.
    const stopListening = pi.on("resources_discover", async () => {
      stopListening();
      await session.sendAsUser(task, ctx);
    });
  });
}
