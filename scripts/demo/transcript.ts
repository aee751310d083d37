import { contentText } from "@earendil-works/pi-ai";
import type { Rpc, RpcEvent } from "../scripted/rpc.ts";
import { TASK } from "./project.ts";

const CHOICE = "Run as a goal";

function lineOf({ type, method, message, title, toolName, args, result }: RpcEvent): string | undefined {
  if (method === "notify") return `statecraft: ${message}`;
  if (method === "select") return `statecraft: ${title}\nyou: ${CHOICE}`;
  if (type === "tool_execution_start") {
    return `scripted model: ${toolName} ${args.path ?? (args.status ? `${args.status}: ${args.evidence}` : "")}`;
  }
  const refused = type === "tool_execution_end" && result.details?.answer === "goal#refused";
  return refused ? `statecraft: ✗ ${contentText(result.content)}` : undefined;
}

/** Plays the user over RPC and prints the run. Returns whether the goal ended verified. */
export async function printRun(rpc: Rpc): Promise<boolean> {
  rpc.onEvent((event) => {
    const line = lineOf(event);
    if (line && !event.message?.startsWith("{")) console.log(`${line.trimEnd().replace(/\n(?!you:)/g, "\n    ")}\n`);
    if (event.method === "select") rpc.write({ type: "extension_ui_response", id: event.id, value: CHOICE });
  });
  console.log(`you: /plan ${TASK}\n`);
  await rpc.type(`/plan ${TASK}`);
  await rpc.waitFor(
    ({ method, message, notifyType }) => method === "notify" && (/^\S Goal /.test(message) || notifyType === "error"),
  );
  await rpc.type("/status --json");
  const status = await rpc.waitFor(({ method, message }) => method === "notify" && message.startsWith("{"));
  return JSON.parse(status.message).goal?.verified === true;
}
