import { REPORT_TOOL } from "../../machines/decision.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App, Handlers, ModeServices, ToolLook } from "../api.ts";
import type { Briefing } from "../briefing.ts";
import { gateOf } from "../gate.ts";
import type { Guard } from "../guard/index.ts";
import type { Host } from "./host.ts";
import { recoverPatches } from "./recover.ts";

const TOOLS: [string, string] = ["semantic_intent", "semantic_patch"];
const ADMITTED = [...TOOLS, REPORT_TOOL, "question"];

export function semanticEffects(
  app: App,
  { briefing, guard }: { briefing: Briefing; guard: Guard },
): { handlers: Handlers<"applyPatch" | "checkProject">; services: ModeServices<string | null> } {
  const { workflows } = app;
  const gate = gateOf(app);
  let look: ToolLook = {};
  let host: Host | undefined;

  async function load(): Promise<Host> {
    const { createHost } = await import("./host.ts");
    host ??= createHost(app, guard, look, TOOLS);
    return host;
  }

  app.pi.on("session_start", (_event, ctx) => recoverPatches(app, ctx));

  briefing.add("semantic", {
    key: ({ semantic }) => (semantic.matches("on") ? "on" : null),
    text: () => modelText("semantic#brief"),
    withdrawal: () => modelText("semantic#withdrawn"),
  });

  return {
    // Only the host's own tools lead to these.
    handlers: {
      applyPatch: (params, scope) => host?.applyPatch(params, scope),
      checkProject: (params, scope) => host?.checkProject(params, scope),
    },
    services: {
      install(given) {
        look = given;
        gate.add({
          name: "semantic",
          tools: TOOLS,
          isOn: ({ semantic }) => semantic.matches("on"),
          leave: { type: "semantic.leave" },
          admits: (name, origin, nested) => !nested && origin === "ours" && ADMITTED.includes(name),
          load,
        });
      },
      async enter(ctx) {
        const { checkOf } = await load();
        const missing = TOOLS.filter((name) => gate.originOf(name) !== "ours");
        if (missing.length > 0)
          throw new Error(
            `Semantic mode needs statecraft's ${missing.join(" and ")}. If you use --tools, add them there.`,
          );
        workflows.request({ type: "semantic.enter" });
        briefing.syncRun(ctx);
        await gate.sync();
        return checkOf(workflows.world(), ctx.cwd);
      },
      leave(ctx) {
        workflows.send({ type: "semantic.leave" });
        briefing.syncRun(ctx);
      },
    },
  };
}
