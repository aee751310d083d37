import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

const file = (pi) => readFileSync(join(pi.agentDir, "statecraft.json"), "utf8");
const saved = (pi) => JSON.parse(file(pi));
const pick = (path) => (dialog) => dialog.detail.find((row) => row.startsWith(`${path}:`));

test("without a UI /statecraft lists the settings and where to change them", async () => {
  const pi = await startCli({ settings: { burst: { maxNudges: 4 } } });
  const { stdout, code } = await pi.run("-p", "/statecraft");
  expect(stdout).toContain("burst.maxNudges: 4\n");
  expect(stdout).toContain(join(pi.agentDir, "statecraft.json"));
  expect([code, pi.requests.length]).toEqual([0, 0]);
});

test("in RPC, dialogs change switches, numbers, lists and keys", async () => {
  const answers = [
    [pick("ui.footer"), "off"],
    [pick("burst.maxNudges"), " 7 "],
    [pick("goal.retryDelaysSeconds"), "5,10 20"],
    [pick("keys.goOn"), "ctrl+,, alt+x"],
    [pick("handoffMaxTokens"), undefined],
  ];
  const pi = await startHost({ answers: [...answers.flat(), "Done"] });
  await pi.run("/statecraft");
  expect(saved(pi)).toEqual({
    ui: { footer: false },
    burst: { maxNudges: 7 },
    goal: { retryDelaysSeconds: [5, 10, 20] },
    keys: { goOn: ["ctrl+,", "alt+x"] },
  });
  expect(pi.said()).toContain("/reload");
});

test.each(["many", "", "0", "1.5"])(
  "the value %j is refused by the setting's name, and nothing is saved",
  async (text) => {
    const pi = await startHost({ settings: {}, answers: [pick("burst.maxNudges"), text, undefined] });
    await pi.run("/statecraft");
    expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining("burst.maxNudges must") }]);
    expect(saved(pi)).toEqual({});
  },
);

test("a table is shown and typed as JSON, and anything else is refused", async () => {
  const table = pick("pointers.keywords");
  const pi = await startHost({ answers: [table, "{ oops", table, '{ "cart": "docs/cart.md" }', undefined] });
  await pi.run("/statecraft");
  expect(pi.said()).toMatch(/pointers.keywords must.*oops.*Saved pointers.keywords: {"cart":"docs\/cart.md"}/s);
  expect(saved(pi)).toEqual({ pointers: { keywords: { cart: "docs/cart.md" } } });
});

test("an unknown word after /statecraft is an error", async () => {
  const pi = await startHost();
  await pi.run("/statecraft confg");
  expect(pi.notices).toEqual([{ level: "error", text: expect.stringContaining('"confg"') }]);
});

test.runIf(hasTmux)("the screen searches, toggles and edits, down to 20 columns and 10 rows", async () => {
  const pi = await startTerminal();
  pi.type("/statecraft");
  await pi.shows("─ Settings");
  pi.write("completionSound");
  pi.press("Enter");
  await pi.shows(/completionSound +on/);
  pi.resize(20, 10);
  pi.press("C-u");
  pi.write("maxNudges");
  await pi.shows(/burst.maxN… +15[\s\S]*esc/);
  pi.press("Enter", "x", "Enter");
  await pi.shows("must be");
  pi.press("BSpace", "0", "Enter");
  await pi.shows(/burst.maxN… +150/);
  expect(saved(pi)).toEqual({ completionSound: true, burst: { maxNudges: 150 } });
});

test.runIf(hasTmux)("a broken settings file is named on the screen and left as it is", async () => {
  const pi = await startTerminal({ agentFiles: { "statecraft.json": "{ oops" } });
  pi.type("/statecraft");
  await pi.shows("─ Settings");
  pi.write("completionSound");
  await pi.shows("Ring the");
  pi.press("Enter");
  await pi.shows(/completionSound +off\n─+\n.*statecraft.json/);
  expect(file(pi)).toBe("{ oops");
});
