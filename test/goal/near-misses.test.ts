import { expect, test } from "vitest";
import { report, say } from "../../scripts/scripted/script.ts";
import { complete } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

test.each([
  ["/goal cancel", "/goal clear?"],
  ["/goal off", "/goal clear?"],
  ["/goal undo", "/goal clear?"],
  ["/goal 取消", "/goal clear?"],
  ["/goal continue", "/goal resume?"],
  ["/goal continue --turns 3", "/goal resume?"],
  ["/goal resme --turns 3", "/goal resume?"],
  ["/goal cancel --turns 3", "/goal clear?"],
  ["/goal statsu", "/goal status?"],
  ["/goal pause now", "/goal pause?"],
  ["/goal Please stop.", "/goal pause?"],
  ["/goal resume please", "/goal resume?"],
  ["/goal pytest", "as in /goal Fix pytest"],
  ["/handoff stop", "/handoff cancel?"],
  ["/handoff cancel it", "/handoff cancel?"],
  ["/plan off now", "/plan off?"],
  ["/plan statsu", "/plan status?"],
  ["/plan approve", "one word is too little"],
  ["/btw cancel", "/btw stop?"],
  ["/side promtoe", "/side promote?"],
  ["/side clear please", "/side clear?"],
])("%s starts nothing", async (line, advice) => {
  const pi = await startHost();
  await pi.run(line);
  expect([pi.notices, pi.requests]).toEqual([[{ level: "error", text: expect.stringContaining(advice) }], []]);
});

test.each(["handoff", "btw", "side"])("/%s help shows usage", async (name) => {
  const pi = await startHost({ script: [say("Hello.")] });
  await pi.run("Hello");
  await pi.run(`/${name} help`);
  expect(pi.notices).toEqual([{ level: "info", text: expect.stringContaining(`/${name} `) }]);
  expect(pi.requests).toHaveLength(1);
});

test.each([
  "clear the cache",
  "stop flickering",
  "Work --turns 3",
  "clean --turns 3",
  "@task.md",
  "修复购物车",
  "カートを直して",
])("/goal %s starts", async (args) => {
  const pi = await startHost({ files: { "task.md": "Refactor" }, script: [complete] });
  await pi.run(`/goal ${args}`);
  expect((await pi.status()).goal.state).toBe("complete");
});

test.runIf(hasTmux)("Enter alone neither replaces nor clears a goal", async () => {
  const pi = await startTerminal({ script: [report("ask", "Which cart?")] });
  pi.type("/goal Mend the cart");
  await pi.shows("Which cart?");
  pi.type("/goal Mend the tax");
  await pi.shows("Replace the unfinished goal?");
  pi.write("\r");
  await pi.shows("The current goal was kept.");
  pi.type("/goal status");
  await pi.shows("clear");
  pi.write("x");
  await pi.shows("Clear the goal?");
  await pi.shows("→ No");
  pi.write("\x1b[B");
  pi.write("\r");
  await pi.shows("Goal cleared.");
});
