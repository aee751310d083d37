import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { MOST_LISTED, RECEIPT_ENTRY, type Receipt } from "../../persistence/receipt.ts";
import type { App, Ending, Requests, Totals } from "../api.ts";
import type { Ledger } from "../pi/ledger.ts";
import type { FileChange } from "../workspace/snapshots/index.ts";

/** The longest that a first tool, or the receipt, waits for a snapshot. */
const SNAPSHOT_MS = 1500;
const READ_ONLY_TOOLS = new Set(["read", "grep", "find", "ls", "question", "goal_update"]);
/** Only a whole command counts: after a pipe or `||` the exit code is no longer the check's. */
const CHECK =
  /^(?:(?:npm|pnpm|yarn|bun) (?:run )?(?:test|check|lint|typecheck|build)|pytest|node --test|(?:cargo|go|dotnet|make|mvn|gradle|\.\/gradlew) (?:test|check|clippy|vet|verify|build))(?: [\w ./=:-]{1,80})?$/;

/** What is gathered during a run, for its receipt. */
interface RunFacts {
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
  if (!ctx.isProjectTrusted()) return null;
  const { cwd } = ctx;
  const { isInGit, takeSnapshot } = await import("../workspace/snapshots/index.ts");
  return isInGit(cwd) ? takeSnapshot(cwd, signal) : null;
}

async function changesOf(run: RunFacts, ctx: ExtensionContext): Promise<Receipt["changes"]> {
  if (!run.mayHaveWritten) return undefined;
  const { cwd } = ctx;
  const before = await run.baseline;
  if (!before) return null;
  const { compareSnapshots, takeSnapshot } = await import("../workspace/snapshots/index.ts");
  const signal = AbortSignal.timeout(SNAPSHOT_MS);
  const after = await takeSnapshot(cwd, signal, before);
  const comparison = after === null ? null : await compareSnapshots(cwd, before, after, signal);
  return comparison && summarise(comparison.files);
}

export function recordReceipts({ pi, settings, workflows, onRunEnd }: App, requests: Requests, ledger: Ledger): void {
  let run: RunFacts | undefined;

  pi.on("agent_start", (_event, ctx) => {
    if (ctx.mode !== "tui" || !settings.current.ui.receipts) return;
    const abandon = new AbortController();
    run ??= {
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
    if (!run || READ_ONLY_TOOLS.has(toolName)) return;
    run.mayHaveWritten = true;
    const { baseline, abandon } = run;
    const timer = setTimeout(() => abandon.abort(), SNAPSHOT_MS);
    await baseline;
    clearTimeout(timer);
  });
  pi.on("tool_result", ({ toolName, input, isError }) => {
    if (!run) return;
    const command = toolName === "bash" ? String(input.command).trim() : "";
    if (CHECK.test(command)) run.checks.set(command, !isError);
    if (isError || (toolName !== "edit" && toolName !== "write")) return;
    // A pass says nothing about a later edit.
    for (const [check, passed] of run.checks) if (passed) run.checks.delete(check);
  });
  pi.on("message_start", ({ message }) => {
    if (run && message.role === "assistant") run.generated.since = Date.now();
  });
  pi.on("message_end", ({ message }) => {
    if (!run || message.role !== "assistant" || !message.usage.output) return;
    run.generated.tokens += message.usage.output;
    run.generated.ms += Date.now() - run.generated.since;
  });

  async function save(ended: RunFacts, ending: Ending | Promise<Ending>, ctx: ExtensionContext): Promise<void> {
    const { signal } = workflows.scope();
    const { before, generated, checks } = ended;
    const { totals } = ledger.read(ctx);
    const durationMs = Date.now() - ended.startedAt;
    const [{ outcome, advice, changesListed }, changes] = await Promise.all([ending, changesOf(ended, ctx)]);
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

  onRunEnd(async ({ aborted, toldCharts }, ctx) => {
    const [ended, ending] = [run, requests.ending()];
    run = undefined;
    ended?.abandon.abort();
    if (!ended || !ending) return;
    if (!aborted) return save(ended, ending, ctx);
    // The charts tell Esc from /compact by what follows an abort within a tick, so nothing here may hold it up.
    const explained =
      ending.outcome === "continuing"
        ? toldCharts.then((): Ending => requests.ending() ?? { outcome: "stopped" })
        : ending;
    save(ended, explained, ctx).catch(() => {});
  });
}
