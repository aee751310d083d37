import { initTheme } from "@earendil-works/pi-coding-agent";
import { describe, expect, test } from "vitest";
import { newCheck } from "../../machines/goal/checks.ts";
import { NO_GOAL } from "../../machines/goal/context.ts";
import { step } from "../../machines/orchestrator.ts";
import { initialWorld } from "../../machines/world.ts";
import { fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { innerWidth, renderPanel } from "../../ui/components/panel.ts";
import { renderCard, renderRule } from "../../ui/components/report-row.ts";
import { renderWorkLine } from "../../ui/components/work-line.ts";
import { goalLineOf } from "../../ui/goal/lines.ts";
import { outcomeText } from "../../ui/goal/outcome.ts";
import { goalPanel } from "../../ui/goal/view.ts";
import { reviewPanel } from "../../ui/handoff/review.ts";
import { complete, fix, project, turns } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { deleteTest, shop, TOTAL_TEST } from "../support/shop.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

describe("at every size", () => {
  const theme = loadTheme();
  initTheme("dark", false);
  const check = newCheck(awkward, "option");
  const run = { outcome: "failed", ending: "exited 1", tests: null, failure: awkward, log: awkward };
  const prepared = {
    type: "goal.prepared",
    job: "goal:0.0",
    checks: [{ ...check, before: run, now: run }],
    snapshot: null,
  };
  const plan = { path: "plan.md", content: awkward, steps: [awkward, awkward] };
  const spec = { ...NO_GOAL, id: "a", objective: `${awkward}\n`.repeat(3), checks: [check], plan };
  const decide = (status) => ({
    type: "report",
    alone: true,
    decision: { status, evidence: awkward, nextAction: awkward, waitSeconds: 60 },
  });
  const worldAfter = (...events) =>
    [
      { type: "pi.ready" },
      { type: "goal.start", spec },
      { type: "run.started" },
      { type: "user.message", text: awkward },
      ...events,
    ].reduce((world, event) => step(world, { at: 0, ...event }).world, initialWorld());

  test.each([
    ["▶ Goal", "○", []],
    ["▶ Goal", "✗", [prepared, decide("continue")]],
    ["◌ Waiting", "✗", [prepared, decide("wait")]],
    ["? Needs you", "✗", [prepared, decide("ask")]],
    ["‖ Paused", "✗", [prepared, { type: "goal.pause" }]],
  ])("the line keeps %s and the check's %s", (state, mark, events) => {
    const line = goalLineOf(worldAfter(...events), 1000);
    sweep((width) => renderWorkLine(line, width, theme), { keeps: [state, mark] });
  });

  test("rows and cards fit", () => {
    const text = outcomeText(worldAfter(prepared, decide("ask")).goal.context);
    sweep((width) => [
      ...renderRule(awkward, false, width, theme),
      ...renderRule(awkward, true, width, theme),
      ...renderCard(text, "warning", width, theme),
    ]);
  });

  test.each([
    ["the view", (world, width) => goalPanel({ world, changes: null, reports: [["14:12  7", awkward]] }, width, theme)],
    ["the handoff review", (world, width) => reviewPanel(world, awkward, 1000, width, theme)],
  ])("%s keeps its actions", (_name, panelOf) => {
    const world = worldAfter(prepared, decide("ask"));
    sweep((width, height) => renderPanel(panelOf(world, innerWidth(width)), width, height, theme).lines, {
      heights: [10, 24],
      keeps: ["enter", /\be\b/, "esc"],
    });
  });
});

test("with no check, a deleted test is not said to leave the checks passing", async () => {
  const pi = await startHost({ files: shop, script: [deleteTest, complete, complete] });
  await pi.run("/goal Tidy up");
  expect(pi.said()).toContain("Goal needs you: the tests were weakened: test/total.test.js was deleted");
  expect(pi.requests[2].last).not.toContain("checks pass");
});

test("a resume with a new check shows one card, and an old result as old", async () => {
  const pi = await startHost({ files: project, script: [fix, report("ask", "Well?"), report("ask", "And now?")] });
  await pi.run("/goal make `npm test` pass");
  pi.notices.length = 0;
  await pi.run("/goal resume --check true");
  expect(pi.said().match(/npm test .*/g)).toEqual(["npm test   failed when last run; must pass"]);
});

describe.runIf(hasTmux)("in the TUI", () => {
  test("after a long diff the reason is still on the screen, and a weakened check has no tick", async () => {
    const files = { ...shop, "test/total.test.js": TOTAL_TEST + "// More.\n".repeat(40) };
    const pi = await startTerminal({ files, script: [deleteTest, complete, complete] });
    pi.type("/goal make `npm test` pass");
    await pi.shows(/! test\/total.test.js was deleted\n.*cannot allow the change.*Needs you[^\n]*! npm test/s);
    pi.script.add(complete);
    pi.type("/goal resume --tests-may-change --check true");
    await pi.shows(/The total is right\.\n *\n.*npm test ✗→✓/);
  });

  test("a goal shows its turns, a refusal and a card, with no boilerplate", async () => {
    const pi = await startTerminal({ rows: 70, files: project, script: [...turns(1), complete, fix, complete] });
    pi.type("/goal Fix the cart total, verified by npm test");
    await pi.shows("✓ Verified");
    expect(pi.screen()).toMatch(
      /── turn 1 · Finding \d+\. · next: Keep at it\.[\s\S]*✗ Completion refused: npm test exited 1.*\n +FAIL total[\s\S]*✓ Goal verified: npm test passed/,
    );
    expect(pi.screen()).not.toMatch(/goal_update|working on a goal/);
  });

  test("Esc pauses a run and a wait, but only closes the view; Enter in the view resumes", async () => {
    const pi = await startTerminal({ script: [hang, report("wait", "CI runs.", { waitSeconds: 600 }), complete] });
    pi.type("/goal Ship it");
    await pi.shows(/▶ Goal +Ship it/);
    await pi.requested(1);
    pi.press("Escape");
    await pi.shows(/‖ Paused +interrupted by you/);
    pi.type("/goal resume");
    await pi.shows(/◌ Waiting +CI runs\..*left/);
    pi.type("/goal");
    await pi.shows("p pause");
    pi.press("Escape");
    await expect.poll(pi.screen).not.toContain("p pause");
    await pi.shows("◌ Waiting");
    pi.press("Escape");
    await pi.shows("‖ Paused");
    pi.type("/goal");
    await pi.shows("enter resume");
    pi.press("Enter");
    await pi.shows("✓ Reviewed");
    expect(pi.requests).toHaveLength(3);
  });

  test("a paused goal keeps its objective in sight, and the view says how its check failed", async () => {
    const pi = await startTerminal({ rows: 40, files: project, script: [complete, hang] });
    pi.type("/goal --check 'sh check.sh' Fix the cart");
    await pi.requested(2);
    pi.type("/goal pause");
    await pi.shows(/‖ Goal paused by you\n[\s\S]*‖ Paused +Fix the cart/);
    pi.type("/goal");
    await pi.shows(/last \d\d:\d\d\n +✗ sh check\.sh exited 1\n +FAIL total/);
  });

  test("the view and the handoff review take the user's own key to confirm", async () => {
    const agentFiles = { "keybindings.json": { "tui.select.confirm": "ctrl+y" } };
    const pi = await startTerminal({ agentFiles, script: [hang, hang, say("## Objective\nShip."), complete] });
    pi.type("/goal Ship it");
    await pi.requested(1);
    pi.press("Escape");
    await pi.shows("‖ Paused");
    pi.type("/goal");
    await pi.shows("ctrl+y resume");
    pi.press("C-y");
    await pi.requested(2);
    pi.type("/handoff");
    await pi.shows("ctrl+y go and continue");
    pi.press("C-y");
    await pi.shows("✓ Reviewed");
  });

  test("Esc in Pi's retry delay pauses", async () => {
    const pi = await startTerminal({
      script: [fail("503 busy")],
      piSettings: { retry: { baseDelayMs: 60_000, provider: { maxRetries: 0 } } },
    });
    pi.type("/goal Work hard");
    await pi.shows("Retrying");
    pi.press("Escape");
    await pi.shows(/‖ Paused +interrupted by you/);
  });

  test("/reload, /new and /resume while the line ticks leave nothing of the old session alive", async () => {
    const pi = await startTerminal({ rows: 40, script: [report("wait", "CI runs.", { waitSeconds: 600 })] });
    pi.type("/goal Ship it");
    await pi.shows("◌ Waiting");
    pi.type("/reload");
    await pi.shows(/Reloaded[\s\S]*◌ Waiting/);
    pi.type("/new");
    await pi.shows("New session started");
    expect(pi.screen()).not.toMatch(/Waiting|Error|stale/);
    pi.type("/resume");
    await pi.shows("Ship it");
    pi.press("Enter");
    await pi.shows("‖ Paused");
    expect(pi.requests).toHaveLength(1);
  });

  test("a handoff is cancelled by Esc, paid for once, and can be edited", async () => {
    const pi = await startTerminal({ rows: 40, script: [hang, hang, say("## Objective\nShip.")] });
    pi.type("/goal Ship it");
    await pi.requested(1);
    pi.type("/handoff");
    await pi.requested(2);
    await pi.shows("◌ Handing off");
    pi.press("Escape");
    await pi.shows(/‖ Paused +Handoff cancelled/);
    pi.type("/handoff");
    await pi.shows("Carried exactly");
    pi.press("Escape");
    await expect.poll(pi.screen).not.toContain("Carried exactly");
    pi.type("/handoff");
    await pi.shows("Carried exactly");
    pi.press("e");
    await pi.shows("Edit the handoff summary");
    pi.type(" Mind the tax.");
    await pi.shows(/Carried exactly[\s\S]*Mind the tax/);
    pi.press("Enter");
    await pi.shows(/continues an earlier session[\s\S]*Mind the tax[\s\S]*‖ Paused/);
    expect(pi.requests).toHaveLength(3);
  });
});
