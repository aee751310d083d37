import { contentText, type Tool, type ToolCall, validateToolArguments } from "@earendil-works/pi-ai";
import { createReadOnlyTools } from "@earendil-works/pi-coding-agent";
import { type Static, Type } from "typebox";
import { messageOf } from "../../machines/rules/errors.ts";
import { clip } from "../../machines/rules/format.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import { modelText } from "../../persistence/resources.ts";
import type { App } from "../api.ts";
import { judgeCall, screenText } from "../guard/judge.ts";

export const VERDICT_TOOL = "review_verdict";
const MOST_GAPS = 30;
const GAP_CHARACTERS = 1000;

const Verdict = Type.Object({
  met: Type.Boolean(),
  gaps: Type.Array(Type.String(), { description: modelText("review#gaps") }),
});

/** What a call came to: a result for the reviewer, or its verdict. */
type Outcome = { text: string; isError: boolean } | { gaps: string[] };

export interface ReviewTools {
  declared: Tool[];
  run(call: ToolCall, signal: AbortSignal): Promise<Outcome>;
}

/** A verdict that contradicts itself is a rejection. */
function gapsIn({ met, gaps }: Static<typeof Verdict>): string[] {
  const named = gaps.flatMap((gap) => clip(gap.trim(), GAP_CHARACTERS) || []).slice(0, MOST_GAPS);
  return met || named.length > 0 ? named : [modelText("review#no-gap-named")];
}

/** Pi's own read-only tools. Nobody is there to confirm a read, so what the guard would ask about is refused. */
export function reviewTools({ settings }: App, cwd: string): ReviewTools {
  const readers = createReadOnlyTools(cwd);
  const verdict = { name: VERDICT_TOOL, description: modelText("review#tool"), parameters: Verdict };

  async function run(call: ToolCall, signal: AbortSignal): Promise<Outcome> {
    const { id, name } = call;
    // A pass has no gaps to give, and models often leave the empty list out.
    if (name === VERDICT_TOOL)
      return {
        gaps: gapsIn(
          validateToolArguments(verdict, {
            ...call,
            arguments: { ...call.arguments, gaps: call.arguments.gaps ?? [] },
          }),
        ),
      };
    const reader = readers.find((tool) => tool.name === name);
    if (!reader) throw new Error(modelText("review#no-such-tool"));
    const input = validateToolArguments(reader, call);
    const { guard } = settings.current;
    const showsContent = guard.enabled && (name === "read" || name === "grep");
    if (showsContent && judgeCall(name, input, cwd, guard).verdict !== "allow")
      throw new Error(modelText("guard-withheld"));
    const text = contentText((await reader.execute(id, input, signal)).content);
    const screened = showsContent && name === "grep" ? screenText(name, input, text, cwd, guard) : text;
    return { text: redactSecrets(screened), isError: false };
  }

  return {
    declared: [...readers, verdict].map(({ name, description, parameters }) => ({ name, description, parameters })),
    run: (call, signal) => run(call, signal).catch((error) => ({ text: messageOf(error), isError: true })),
  };
}
