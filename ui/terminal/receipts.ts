import { setImmediate } from "node:timers/promises";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Check } from "typebox/value";
import type { App } from "../../effects/api.ts";
import { compareSnapshots, type FileChange, isInGit, takeSnapshot } from "../../effects/workspace/snapshots/index.ts";
import type { Ledger, Totals } from "../../persistence/ledger.ts";
import { MOST_LISTED, RECEIPT_ENTRY, type Receipt, ReceiptSchema } from "../../persistence/receipt.ts";
import { still } from "../components/cached.ts";
import { renderReceipt } from "../components/receipt.ts";
import type { Ending, Requests } from "./ending.ts";

/** The longest that a first tool, or the receipt, waits for a snapshot. */
const SNAPSHOT_MS = 1500;
const READ_ONLY_TOOLS = new Set(["read", "grep", "find", "ls", "question", "goal_update"]);
/** Only a whole command counts: after a pipe or `||` the exit code is no longer the check's. */
const CHECK =
  /^(?:(?:npm|pnpm|yarn|bun) (?:run )?(?:test|check|lint|typecheck|build)|pytest|node --test|(?:cargo|go|dotnet|make|mvn|gradle|\.\/gradlew) (?:test|check|clippy|vet|verify|build))(?: [\w ./=:-]{1,80})?$/;

interface Tab {
  startedAt: number;
  before: Totals;
  baseline: Promise<string | null>;
  /** Gives up on a baseline that is still being taken. */
  abandon: AbortController;
  mayHaveWritten: boolean;
  /** The latest result of each, by command. */
  checks: Map<string, boolean>;
  generated: { tokens: number; ms: number; since: number };
}

function tokensIn({ input, output, cacheRead, cacheWrite }: Totals): number {
  return input + output + cacheRead + cacheWrite;
}

function summarise(files: FileChange[]): Receipt["changes"] {
  const sum = (kind: "added" | "deleted"): number => files.reduce((total, file) => total + file[kind], 0);
  const listed = files.slice(0, MOST_LISTED).map(({ path, added, deleted }) => ({ path, added, deleted }));
  return { files: files.length, added: sum("added"), deleted: sum("deleted"), listed };
}

/** Outside Git a snapshot copies the whole folder, which is too much to do for ordinary chat. */
async function baselineOf(ctx: ExtensionContext, signal: AbortSignal): Promise<string | null> {
  return ctx.isProjectTrusted() && isInGit(ctx.cwd) ? takeSnapshot(ctx.cwd, signal) : null;
}

async function changesOf(tab: Tab, ctx: ExtensionContext): Promise<Receipt["changes"]> {
  if (!tab.mayHaveWritten) return undefined;
  const { cwd } = ctx;
  const before = await tab.baseline;
  if (!before) return null;
  const signal = AbortSignal.timeout(SNAPSHOT_MS);
  const after = await takeSnapshot(cwd, signal, before);
  const comparison = after === null ? null : await compareSnapshots(cwd, before, after, signal);
  return comparison && summarise(comparison.files);
}

export function registerReceipts({ pi, settings, workflows }: App, requests: Requests, ledger: Ledger): void {
  let tab: Tab | undefined;

  pi.registerEntryRenderer(RECEIPT_ENTRY, ({ data }, { expanded }, theme) =>
    settings.current.ui.receipts && Check(ReceiptSchema, data)
      ? still((width) => renderReceipt(data, expanded, width, theme))
      : undefined,
  );

  pi.on("agent_start", (_event, ctx) => {
    if (ctx.mode !== "tui" || !settings.current.ui.receipts) return;
    const abandon = new AbortController();
    tab ??= {
      startedAt: Date.now(),
      before: ledger.read(ctx).totals,
      // Taken while the model works.
      baseline: baselineOf(ctx, abandon.signal),
      abandon,
      mayHaveWritten: false,
      checks: new Map(),
      generated: { tokens: 0, ms: 0, since: 0 },
    };
  });
  pi.on("tool_call", async ({ toolName }) => {
    if (!tab || READ_ONLY_TOOLS.has(toolName)) return;
    tab.mayHaveWritten = true;
    const { baseline, abandon } = tab;
    const timer = setTimeout(() => abandon.abort(), SNAPSHOT_MS);
    await baseline;
    clearTimeout(timer);
  });
  pi.on("tool_result", ({ toolName, input, isError }) => {
    if (!tab) return;
    const command = toolName === "bash" ? String(input.command).trim() : "";
    if (CHECK.test(command)) tab.checks.set(command, !isError);
    if (isError || (toolName !== "edit" && toolName !== "write")) return;
    // A pass says nothing about a later edit.
    for (const [check, passed] of tab.checks) if (passed) tab.checks.delete(check);
  });
  pi.on("message_start", ({ message }) => {
    if (tab && message.role === "assistant") tab.generated.since = Date.now();
  });
  pi.on("message_end", ({ message }) => {
    if (!tab || message.role !== "assistant" || !message.usage.output) return;
    tab.generated.tokens += message.usage.output;
    tab.generated.ms += Date.now() - tab.generated.since;
  });

  async function settle(settled: Tab, ending: Ending | Promise<Ending>, ctx: ExtensionContext): Promise<void> {
    const { signal } = workflows.scope();
    const { before, generated, checks } = settled;
    const { totals } = ledger.read(ctx);
    const durationMs = Date.now() - settled.startedAt;
    const [{ outcome, advice, changesListed }, changes] = await Promise.all([ending, changesOf(settled, ctx)]);
    const receipt: Receipt = {
      outcome,
      advice,
      durationMs,
      tokens: tokensIn(totals) - tokensIn(before),
      cost: totals.cost - before.cost,
      tokensPerSecond: generated.ms >= 1000 ? (generated.tokens / generated.ms) * 1000 : undefined,
      checks: [...checks].slice(-MOST_LISTED).map(([command, passed]) => ({ command, passed })),
      changes: changesListed ? (changes ?? undefined) : changes,
    };
    if (!signal.aborted) pi.appendEntry(RECEIPT_ENTRY, receipt);
  }

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    const [settled, ending] = [tab, requests.ending()];
    tab = undefined;
    settled?.abandon.abort();
    if (!settled || !ending) return;
    if (!aborted) return settle(settled, ending, ctx);
    // The charts tell Esc from /compact by what follows an abort within a tick, so nothing here may hold it up.
    const explained =
      ending.outcome === "continuing"
        ? setImmediate().then((): Ending => requests.ending() ?? { outcome: "stopped" })
        : ending;
    settle(settled, explained, ctx).catch(() => {});
  });
}
