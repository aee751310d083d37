import { expect, test } from "vitest";
import { renderFooter } from "../../ui/components/footer.ts";
import { renderMasthead } from "../../ui/components/masthead.ts";
import { renderReceipt } from "../../ui/components/receipt.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { bare } from "./support.ts";

const theme = loadTheme();
const footer = {
  folder: "~/project",
  branch: "fix/cart",
  sessionName: "cart work",
  totals: { input: 188_000, output: 4000, cacheRead: 150_000, cacheWrite: 2000, cost: 0.91 },
  cacheHit: 81,
  billing: "(sub)",
  contextTokens: 68_000,
  contextWindow: 200_000,
  autoCompacts: true,
  provider: "acme",
  model: "some-model",
  thinking: "high",
  statuses: [],
};

test("the sweep fails on an overflow, an escape, a lost action and too many rows", () => {
  expect(() => sweep(() => ["合".repeat(11)])).toThrow("too wide");
  expect(() => sweep(() => ["\x1b[2J"])).toThrow("escapes");
  expect(() => sweep(() => ["\x1b[5;31mred"])).toThrow("escapes");
  expect(() => sweep(() => ["enter"], { keeps: ["esc"] })).toThrow("lost");
  expect(() => sweep((_width, height) => Array(height + 1).fill(""))).toThrow("rows");
});

test("a wide footer shows all that Pi's does", () => {
  const lines = renderFooter(
    { ...footer, experimental: true, routedTo: "other • low", statuses: ["a\nb", "c"] },
    140,
    theme,
  );
  expect(bare(lines).replace(/ {2,}/g, " | ").split("\n")).toEqual([
    "~/project (fix/cart) • cart work",
    "↑188k ↓4k R150k W2k CH81% · $0.91 (sub) · 68k/200k 34% (auto) xp | (acme) some-model • high → other • low",
    "a b c",
  ]);
});

test.each([
  [0, "0/200k 0%"],
  [5, "5/200k <0.01%"],
  [840, "840/200k 0.42%"],
  [2500, "2.5k/200k 1.3%"],
  [null, "?/200k (auto)"],
])("a context of %s tokens reads %s", (contextTokens, text) => {
  expect(bare(renderFooter({ ...footer, contextTokens }, 120, theme))).toContain(text);
});

test("a filling context takes Pi's warning colours", () => {
  const usage = (contextTokens) => renderFooter({ ...footer, contextTokens }, 120, theme)[1];
  expect(usage(150_000)).toContain(theme.fg("warning", "75%"));
  expect(usage(190_000)).toContain(theme.fg("error", "95%"));
});

test("the footer keeps the state, the context and fast at every width", () => {
  const texts = {
    folder: awkward,
    branch: awkward,
    sessionName: awkward,
    provider: awkward,
    model: awkward,
    routedTo: awkward,
  };
  const workflow = { state: "‖ goal paused", detail: "7/20", colour: "warning" };
  const statuses = [theme.fg("accent", "修复 🛒 ".repeat(40))];
  const draw = (width) => renderFooter({ ...footer, ...texts, workflow, statuses, fast: true }, width, theme);
  sweep(draw, { heights: [3], keeps: ["‖ goal paused", "34%", "fast", "修复 🛒"] });
  sweep((width) => renderFooter(footer, width, theme), { keeps: ["34%", "some-model", "project"] });
});

test("the masthead keeps its versions and the way to continue at every width", () => {
  const goal = { objective: awkward, reason: awkward, actions: [["/goal resume", "to continue"]] };
  const masthead = { version: "0.1.0", piVersion: "1.11.0", model: awkward, folder: awkward, branch: awkward, goal };
  const draw = (width) => renderMasthead({ ...masthead, hints: [["esc", "interrupt"]] }, width, theme);
  sweep(draw, { heights: [10], keeps: ["0.1.0", "1.11.0", "esc", "Unfinished goal", "/goal resume"] });
});

test.each([false, true])("a receipt keeps its outcome and advice at every width (expanded: %s)", (expanded) => {
  const listed = Array(5).fill({ path: awkward, added: 12_000, deleted: 3 });
  const receipt = {
    outcome: "failed",
    durationMs: 65_000,
    tokens: 12_000,
    cost: 0.04,
    changes: { files: 30, added: 60_000, deleted: 15, listed },
    checks: [{ command: awkward, passed: false }],
    advice: `${awkward} /login`,
  };
  const keeps = ["✗ Failed", "/login", `${expanded ? 25 : 27} more`];
  sweep((width) => renderReceipt(receipt, expanded, width, theme), { keeps });
});
