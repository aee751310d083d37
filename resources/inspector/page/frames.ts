import type { Headline } from "../../../machines/headline.ts";
import type { Step, Update } from "../../../ui/inspector/protocol.ts";

type Chart = { state: string } & Record<string, unknown>;

/** A step, with how everything stood after it. Frames share what did not change, so a jump needs no replay. */
export interface Frame {
  step: Step;
  charts: Record<string, Chart | undefined>;
  headline: Headline;
}

function withValue(tree: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue((tree as Record<string, unknown> | undefined)?.[key], rest, value);
  return Array.isArray(tree) ? Object.assign([...tree], { [key]: child }) : { ...(tree as object), [key]: child };
}

export function applyUpdate(frames: Frame[], { from, steps }: Update): void {
  frames.length = from;
  for (const step of steps) {
    let { charts = {}, headline = { tone: "idle", text: "" } }: Partial<Frame> = frames.at(-1) ?? {};
    for (const [path, value] of Object.entries(step.set)) {
      charts = withValue(charts, path.split("."), value) as Frame["charts"];
    }
    frames.push({ step, charts, headline: step.headline ?? headline });
  }
}

export function isStop({ step: { headline } }: Frame): boolean {
  return headline?.tone === "stopped" || headline?.tone === "done";
}

export function leafOf(state: string): string {
  return state.slice(state.lastIndexOf(".") + 1);
}
