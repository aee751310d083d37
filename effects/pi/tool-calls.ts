import { hash } from "node:crypto";
import { contentText } from "@earendil-works/pi-ai";
import { REPORT_TOOL, type ReportDetails, UNCLAIMED } from "../../machines/decision.ts";
import { clip } from "../../machines/rules/format.ts";
import { anyHas } from "../../machines/world.ts";
import type { App } from "../api.ts";

const QUICK_MS = 1000;
/** A command that names `sleep` is a poll if it really paused. */
const QUICK_SLEEP_MS = 50;

/** Turns tool calls, and the dialogs that they open, into events. `commandIsOpen` tells our own screens from those. */
export function listenToTools({ pi, workflows }: App, commandIsOpen: () => boolean): void {
  const underWay = new Map<string, { args: { command?: unknown } | undefined }>();

  pi.on("tool_execution_start", ({ toolCallId, args }) => {
    if (anyHas(workflows.world(), "loop")) underWay.set(toolCallId, { args });
  });

  pi.on("tool_execution_end", ({ toolCallId, toolName: name, result, isError, durationMs }) => {
    const call = underWay.get(toolCallId);
    if (!underWay.delete(toolCallId)) return;
    const isReport = name === REPORT_TOOL;
    if (isReport && isError) workflows.send({ type: "report.failed", message: clip(contentText(result.content), 300) });
    // A report that no workflow claims is a call like any other, and can be repeated like one.
    if (isReport && (result.details as ReportDetails | undefined)?.answer !== UNCLAIMED) return;
    const sleeps = /\bsleep\b/.test(String(call?.args?.command));
    workflows.send({
      type: "tool.done",
      name,
      fingerprint: hash("sha1", JSON.stringify([name, call?.args, result.content]), "base64"),
      ran: durationMs !== undefined && !isReport,
      quick: (durationMs ?? 0) < (sleeps ? QUICK_SLEEP_MS : QUICK_MS),
    });
  });

  pi.on("ui_prompt_start", ({ title = "A dialog is open" }) => {
    if (underWay.size > 0 && !commandIsOpen()) workflows.send({ type: "dialog.opened", question: title });
  });
  pi.on("ui_prompt_end", () => workflows.send({ type: "dialog.closed" }));
}
