import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { openTmux } from "../scripts/scripted/tmux.ts";
import { startCli } from "./support/cli.ts";
import { hasTmux } from "./support/terminal.ts";

const demo = new URL("../scripts/demo/main.ts", import.meta.url).pathname;

test("without a terminal the demo prints a plan, a refusal and a verified end", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [demo]);
  expect(stdout).toMatch(/scripted model[\s\S]*you: Run as a goal[\s\S]*Completion refused[\s\S]*Goal verified/);
});

test.runIf(hasTmux)("in a terminal the demo is the TUI", async () => {
  const cli = await startCli();
  cli.env.TMPDIR = cli.root;
  const tui = openTmux(cli, [demo], 100, 40);
  try {
    await expect.poll(tui.screen).toContain("Keep planning");
    tui.press("3", "Enter");
    await expect.poll(tui.screen, { timeout: 40_000 }).toMatch(/Completion refused[\s\S]*Goal verified/);
    tui.type("/exit");
    await expect.poll(() => tui.tmux("display", "-p", "#{pane_dead}").trim()).toBe("1");
  } finally {
    tui.close();
  }
});
