import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { say } from "../../scripts/scripted/script.ts";
import { renderPanel } from "../../ui/components/panel.ts";
import { planningLine } from "../../ui/plan/indicator.ts";
import { approvalScreen } from "../../ui/plan/screen.ts";
import { startCli } from "../support/cli.ts";
import { complete, fix, project } from "../support/goal.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { content, plans, propose } from "./support.ts";

test.each([[["-p", "/plan Fix the cart"]], [["-p", "--plan", "Fix the cart"]]])(
  "without a UI, pi %j prints the plan, creates nothing and stays in plan mode",
  async (args) => {
    const cli = await startCli({ script: [propose] });
    const { stdout, stderr } = await cli.run(...args);
    expect(stdout).toContain(content);
    expect(stderr).toContain("approval needs a UI");
    expect(plans(cli)).toEqual([]);
    expect(cli.requests).toHaveLength(1);
    expect(JSON.parse((await cli.run("-c", "-p", "/status --json")).stdout).plan.state).toBe("planning");
  },
);

test("RPC's bash is refused while planning, and runs afterwards", async () => {
  const cli = await startCli();
  const pi = cli.rpc("--plan");
  const touch = async () => (await pi.send({ type: "bash", command: "touch made" })).data.exitCode;
  expect([await touch(), existsSync(join(cli.cwd, "made"))]).toEqual([126, false]);
  await pi.type("/plan exit");
  expect(await touch()).toBe(0);
});

test("Pi starts beside another package's --plan", async () => {
  const cli = await startCli({ script: [say("Hello.")] });
  const other = join(cli.root, "other.js");
  writeFileSync(other, 'export default (pi) => pi.registerFlag("plan", { type: "boolean" });');
  expect(await cli.run("-e", other, "-p", "Hello")).toMatchObject({ code: 0, stdout: "Hello.\n" });
});

test("the approval screen and the indicator fit any terminal, and obey no text", () => {
  const theme = loadTheme("plan");
  const draft = { content: `# ${awkward}\n1. ${awkward}`, check: awkward, path: ".pi/plans/修复.md" };
  const screen = approvalScreen({ theme }, draft, awkward);
  screen.handleInput("3");
  sweep((width, height) => renderPanel(screen.panel(width - 2), width, height, theme).lines, {
    keeps: ["→ 3 Run as a goal"],
  });
  sweep((width) => [planningLine(awkward, 0, width, theme)], { keeps: ["● planning"] });
});

test.each([
  ["@file", ["@spec.md"], ""],
  ["stdin", [], "Round half up."],
])("--plan sends its task together with %s", async (_name, args, input) => {
  const cli = await startCli({ files: { "spec.md": "Round half up." }, script: [say("Planning.")] });
  const { cwd, env, argv } = cli;
  const running = promisify(execFile)(process.execPath, [...argv, "-p", "--plan", "Fix the cart", ...args], {
    cwd,
    env,
  });
  running.child.stdin.end(input);
  await running;
  expect(cli.requests.map(({ body }) => body)).toEqual([expect.stringMatching(/Fix the cart.*Round half up/s)]);
});

test("a sentence that is typed as the approval screen opens is feedback, and approves nothing", () => {
  const closed = [];
  const screen = approvalScreen({ close: (review) => closed.push(review) }, { content, check: null, path: "plan.md" });
  for (const key of "round to 2 digits\r") screen.handleInput(key);
  expect(closed).toMatchObject([{ choice: "keep", feedback: "round to 2 digits" }]);
});

describe.skipIf(!hasTmux)("in the terminal", () => {
  test("the user edits the plan and its check at 50 columns, and the goal proves what they approved", async () => {
    const long = `${content}${Array.from({ length: 40 }, (_, line) => `Detail ${line}.\n`).join("")}`;
    const script = [{ calls: [{ name: "create_plan", args: { content: long, check: "false" } }] }, fix, complete];
    const terminal = await startTerminal({ columns: 50, files: project, script });
    terminal.type("/plan Fix the cart");
    await terminal.shows(/Done when {2}false.*→ 1 Keep planning.*5 Save only/s);
    terminal.press("End");
    await terminal.shows(/Detail 39.*5 Save only/s);
    terminal.press("c", "C-u");
    terminal.type("sh check.sh");
    await terminal.shows("sh check.sh passes");
    terminal.press("e");
    await terminal.shows("Edit the plan");
    terminal.type("Mine.");
    await terminal.shows("sh check.sh passes");
    terminal.press("3", "Enter");
    await terminal.shows(/verified/i);
    expect(readFileSync(join(terminal.cwd, ".pi/plans", plans(terminal)[0]), "utf8")).toBe(`${long}Mine.\n`);
    expect(terminal.requests[1].body).toContain("Mine.");
  });

  test("the indicator fades, ! is refused, Esc keeps planning, and the theme is never saved", async () => {
    const terminal = await startTerminal({ script: [propose], args: ["--plan"], ready: "● planning" });
    const colours = new Set();
    const dot = () => /\[[\d;]+m ?●/.exec(terminal.screen({ colours: true }))?.[0];
    await expect.poll(() => colours.add(dot()).size).toBeGreaterThan(1);
    terminal.type("!touch made");
    await terminal.shows("shell commands do not run");
    terminal.type("Fix the cart");
    await terminal.shows("Keep planning");
    terminal.press("Escape");
    await terminal.shows(/Not approved.*● planning/s);
    terminal.type("/plan off");
    await expect.poll(terminal.screen).not.toContain("● planning");
    expect(readFileSync(join(terminal.agentDir, "settings.json"), "utf8")).not.toContain("theme");
    expect(existsSync(join(terminal.cwd, "made"))).toBe(false);
  });
});
