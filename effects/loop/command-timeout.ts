import { contentText } from "@earendil-works/pi-ai";
import { msLeft } from "../../machines/loop/limits.ts";
import { anyHas } from "../../machines/world.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { isShell } from "../guard/confirm.ts";

/** However little of `--time` is left, an ordinary command gets to finish. */
const LEAST_SECONDS = 60;

/** Pi's shell has no default timeout, so one server in the foreground would stall a goal or burst all night. */
export function registerCommandTimeout({ pi, workflows, settings }: App): void {
  const defaulted = new WeakSet<object>();

  /** Another extension's `bash` may have no timeout, or count it in milliseconds. */
  function takesSeconds(tool: string): boolean {
    const schema = pi.getAllTools().find(({ name }) => name === tool)?.parameters as
      | { properties?: { timeout?: { description?: string } } }
      | undefined;
    return /\bin seconds\b/.test(schema?.properties?.timeout?.description ?? "");
  }

  pi.on("tool_call", (event) => {
    const world = workflows.world();
    if (!isShell(event.toolName) || !anyHas(world, "loop") || !takesSeconds(event.toolName)) return;
    const input: { timeout?: number } = event.input as object;
    const usual = settings.current.goal.commandTimeoutSeconds;
    const left = world.goal.hasTag("loop") ? msLeft(world.goal.context, Date.now()) : Number.POSITIVE_INFINITY;
    const most = Math.max(LEAST_SECONDS, Math.ceil(left / 1000));
    if (input.timeout === undefined && usual < most) defaulted.add(input);
    input.timeout = Math.min(input.timeout ?? usual, most);
  });

  pi.on("tool_result", ({ input, isError, content, structuredContent }) => {
    if (!isError || !defaulted.has(input) || !contentText(content).includes(`timed out after ${input.timeout} `))
      return;
    return { content: [...content, { type: "text", text: `\n${modelText("turn#timed-out")}` }], structuredContent };
  });
}
