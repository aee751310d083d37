import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../persistence/resources.ts";
import { piCli } from "../scripts/scripted/sandbox.ts";
import { call, hang, report, say } from "../scripts/scripted/script.ts";
import { content } from "./plan/support.ts";
import { startCli } from "./support/cli.ts";
import { isSummary } from "./support/context.ts";
import { complete, fix, project } from "./support/goal.ts";
import { hasTmux, startTerminal } from "./support/terminal.ts";

const NOTE = "Round half up, please";

test.runIf(hasTmux)("a day's work goes from a plan to a verified goal, and loses nothing on the way", async () => {
  const cli = await startCli({
    files: { ...project, "prices.txt": "19.99 a kilo\n".repeat(300) },
    load: [],
    piSettings: { compaction: { keepRecentTokens: 50 } },
  });
  const { script, requests, cwd, env } = cli;
  expect(spawnSync(process.execPath, [piCli, "install", "."], { cwd: packageRoot, env }).status).toBe(0);
  script.otherwise = (request) => (isSummary(request) ? say("## Objective\nFix the cart's rounding.") : hang);
  let pi = await startTerminal({ cli, rows: 40 });

  // Plan, and approve it as a goal in a fresh session.
  script.add(call("read", { path: "cart.txt" }), call("create_plan", { content, check: "sh check.sh" }));
  pi.type("/plan Fix the cart total");
  await pi.shows("Keep planning");
  const held = Promise.withResolvers();
  script.add(
    call("read", { path: "prices.txt" }),
    report("continue", "Reproduced it.", { nextAction: "Round to cents.", step: 2 }),
    call("question", { question: "Which currency?", options: [{ label: "Euro" }, { label: "Yen" }] }),
    () => held.promise,
  );
  pi.press("4", "Enter");
  await pi.shows("answer below");
  await pi.shows("? needs you 2/20");
  expect(pi.screen()).toMatch(
    /── working on the goal[\s\S]*Goal started.*\n +✗ sh check\.sh +fails now[\s\S]*read prices/,
  );
  pi.press("Enter");
  await cli.requested(6);

  // Ask on the side, and steer, while the model works.
  script.add(say("It is rounding to cents."));
  pi.type("/btw What is it doing?");
  await pi.shows("It is rounding to cents.");
  pi.press("Escape");
  await expect.poll(pi.screen).not.toContain("It is rounding to cents.");
  pi.type(NOTE);
  await pi.shows(`Steering: ${NOTE}`);
  held.resolve(call("read", { path: "check.sh" }));
  await cli.requested(8);
  expect(requests[7].last).toBe(NOTE);
  expect(requests[7].body).not.toContain("What is it doing?");

  // Stop, and go on.
  pi.press("Escape");
  await pi.shows(/‖ Paused +interrupted by you.* 1\/20 turns/);
  pi.type("/goal resume");
  await cli.requested(9);

  // Compact in the middle of the run.
  pi.type("/compact");
  await expect.poll(() => requests.some(isSummary) && !isSummary(requests.at(-1))).toBe(true);
  await pi.shows(/▸ Continuing[\s\S]*▶ Goal.* turn 2\/20/);
  expect(requests.at(-1).body).toContain(NOTE);

  // Restart.
  pi.type("/exit");
  await expect.poll(() => pi.tmux("display", "-p", "#{pane_dead}").trim(), { interval: 100 }).toBe("1");
  const before = requests.length;
  pi = await startTerminal({ cli, rows: 40, args: ["-c"], ready: "‖ Paused" });
  pi.type("/goal");
  await pi.shows("enter resume");
  expect(requests).toHaveLength(before);
  pi.press("Enter");
  await cli.requested(before + 1);

  // Hand off, and finish there.
  pi.type("/handoff");
  await pi.shows("Carried exactly");
  await pi.shows("◌ handing off");
  script.add(complete, fix, complete);
  pi.press("Enter");
  await pi.shows("✓ Verified");
  await pi.shows(/Changed: cart\.txt \+1 -1\s+✓ Done/);
  expect(pi.screen()).not.toContain("changes unknown");
  expect(requests.at(-1).body).toContain(NOTE);
  expect(requests.at(-1).body).toContain("2. Round to cents");
  expect(readFileSync(join(cwd, "cart.txt"), "utf8")).toBe("fixed\n");
});
