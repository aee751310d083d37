import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, together } from "../../scripts/scripted/script.ts";
import { replaceInFs } from "../support/fs.ts";
import { complete, fix, project } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { content, plans, propose } from "./support.ts";

const pathIn = ({ title }) => /File: (.+)/.exec(title)[1];

async function plan(options) {
  const host = await startHost({ files: project, script: [propose], ...options });
  await host.run("/plan Fix the cart");
  return host;
}

test("Save only writes exactly what was shown, where it was shown, and makes no further request", async () => {
  const host = await plan({ answers: ["Save only"] });
  const [dialog] = host.dialogs;
  expect(dialog.detail).toEqual([
    "Keep planning",
    "Implement now",
    "Run as a goal",
    "Run as a goal in a fresh session",
    "Save only",
  ]);
  expect(dialog.title).toContain(`${content}\nCheck: sh check.sh`);
  expect(plans(host)).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\d-\d{6}-fix-the-cart\.md$/)]);
  expect(host.read(pathIn(dialog))).toBe(content);
  expect(host.requests).toHaveLength(1);
  expect(await host.status()).toMatchObject({ goal: null, plan: { state: "off" } });
});

test("Implement now goes on in the same run, with the tools back", async () => {
  const host = await plan({ answers: ["Implement now"], script: [propose, fix, say("Done.")] });
  expect(host.read("cart.txt")).toBe("fixed\n");
  expect(host.requests[1].tools).not.toContain("create_plan");
  expect(host.requests[1].body).toMatch(/Carry it out now.*sh check\.sh.*Plan mode is over/s);
});

test("Run as a goal makes the plan's check the proof, and its steps the checklist", async () => {
  const host = await plan({ answers: ["Run as a goal"], script: [propose, complete, fix, complete] });
  await expect
    .poll(async () => (await host.status()).goal)
    .toMatchObject({ objective: "Fix the cart", verified: true });
  expect(host.requests).toHaveLength(4);
  expect(host.requests[2].last).toContain("Completion refused: sh check.sh exited 1");
  expect(JSON.stringify(host.entries())).toContain('Round to cents"');
});

test("a goal from a plan without a check has none, whatever the task says", async () => {
  const host = await startHost({
    files: project,
    answers: ["Run as a goal"],
    script: [call("create_plan", { content }), complete],
  });
  await host.run("/plan Fix the cart, verified by `sh check.sh`");
  await expect.poll(async () => (await host.status()).goal).toMatchObject({ state: "complete", verified: false });
});

test("a fresh session gets the plan and not the planning, at no cost for a summary", async () => {
  const host = await plan({
    answers: ["Run as a goal in a fresh session"],
    script: [{ ...propose, text: "Musings." }, fix, complete],
  });
  await host.requested(3);
  await host.idle();
  expect((await host.status()).goal.verified).toBe(true);
  expect(host.requests[1].body).toContain("Round to cents");
  expect(host.requests[1].body).not.toMatch(/Musings|create_plan/);
  expect(host.requests[1].tools).not.toContain("grep");
});

test("Keep planning passes feedback on, and without any waits for the user", async () => {
  const host = await plan({ answers: ["Keep planning", "Add a test", undefined], script: [propose, propose] });
  expect(host.requests).toHaveLength(2);
  expect(host.requests[1].last).toContain("Add a test");
  expect(plans(host)).toEqual([]);
  expect((await host.status()).plan.state).toBe("planning");

  host.script.add(say("Here it is."));
  await host.run("/plan");
  expect(host.requests[2].last).toContain("Write the plan now");
});

test.each(["Save only", "Implement now"])("%s does not approve a write in the same response", async (answer) => {
  const host = await plan({ answers: [answer], script: [together(propose, fix), say("Done.")] });
  expect(host.read("cart.txt")).toBe("broken\n");
  expect(host.requests).toHaveLength(answer === "Save only" ? 1 : 2);
});

test("a goal starts even if the plan was not the response's only call", async () => {
  const host = await plan({ answers: ["Run as a goal"], script: [together(call("ls"), propose), fix, complete] });
  await expect.poll(async () => (await host.status()).goal.verified).toBe(true);
  expect(host.requests[1].body).toContain("You are working on a goal");
});

const noHardLinks = () =>
  replaceInFs("linkSync", () => () => {
    throw Object.assign(new Error("operation not permitted"), { code: "EPERM" });
  });

test.each([
  ["with", () => {}],
  ["without", noHardLinks],
])("%s hard links, a path taken during approval is left alone, and the next needs its own", async (_name, arrange) => {
  arrange();
  const host = await startHost({ script: [propose] });
  host.answers.push((dialog) => {
    host.write({ [pathIn(dialog)]: "theirs" });
    return "Save only";
  }, "Save only");
  await host.run("/plan Fix the cart");
  expect(host.dialogs.map((dialog) => host.read(pathIn(dialog)))).toEqual(["theirs", content]);
  expect(plans(host)).toHaveLength(2);
});

test("a failed write keeps plan mode and the draft, which /plan shows again without a request", async () => {
  const host = await plan({
    files: { ...project, ".pi/plans": "a file" },
    answers: ["Run as a goal", "Implement now"],
  });
  expect(host.said()).toContain("The plan was not saved");
  expect(await host.status()).toMatchObject({ goal: null, plan: { state: "planning" } });
  expect(host.requests).toHaveLength(1);

  rmSync(join(host.cwd, ".pi/plans"));
  host.script.add(say("Done."));
  await host.run("/plan");
  await host.requested(2);
  expect(host.read(pathIn(host.dialogs[1]))).toBe(content);
  expect(host.requests[1].body).toContain("Carry it out now");
});

test.each([".pi", ".pi/plans"])("nothing is written through a %s that leaves the project", async (link) => {
  const host = await startHost({ script: [propose], answers: ["Save only"] });
  const outside = join(host.root, "outside");
  mkdirSync(outside);
  mkdirSync(join(host.cwd, link, ".."), { recursive: true });
  symlinkSync(outside, join(host.cwd, link));
  await host.run("/plan Fix the cart");
  expect(host.said()).toContain("leads outside the project");
  expect(readdirSync(outside)).toEqual([]);
});

test("a restart during approval keeps the lock and the draft", async () => {
  const first = await startHost({ script: [propose] });
  await first.type("/plan Fix the cart");
  await expect.poll(async () => (await first.status()).plan.state).toBe("approving");
  const second = await first.restart({ answers: ["Save only"] });
  expect((await second.status()).plan.state).toBe("planning");
  await second.run("/plan");
  await expect.poll(() => plans(second)).toHaveLength(1);
  expect(second.requests).toEqual([]);
});

test.each(["abort", "/plan off"])("an approval that comes after %s saves nothing", async (how) => {
  const answer = Promise.withResolvers();
  const host = await startHost({ script: [propose], answers: [() => answer.promise] });
  await host.type("/plan Fix the cart");
  await expect.poll(() => host.dialogs).toHaveLength(1);
  await (how === "abort" ? host.session.abort() : host.type(how));
  answer.resolve("Implement now");
  await host.idle();
  expect(plans(host)).toEqual([]);
  expect(host.requests).toHaveLength(1);
  expect((await host.status()).plan.state).toBe(how === "abort" ? "planning" : "off");
});

test("a check that the guard does not allow starts no goal and writes no file", async () => {
  const host = await plan({
    settings: { guard: { block: ["make deploy"] } },
    answers: ["Run as a goal"],
    script: [call("create_plan", { content, check: "make deploy" })],
  });
  expect(host.said()).toContain("The check cannot be used");
  expect(plans(host)).toEqual([]);
  expect(await host.status()).toMatchObject({ goal: null, plan: { state: "planning" } });
});

test.each(["Run as a goal", "Run as a goal in a fresh session"])(
  "%s states the limits and proof once",
  async (answer) => {
    const host = await plan({ answers: [answer], script: [propose, fix, complete] });
    await expect.poll(host.said).toContain("Goal verified");
    expect(host.said()).toContain(`Plan saved to ${pathIn(host.dialogs[0])}`);
    expect(host.said().match(/Goal started.*(?:\n {2}.*)*/g)).toEqual([
      "Goal started · at most 20 turns\n  ✗ sh check.sh   fails now; must pass",
    ]);
  },
);

test.each(["steer", "followUp"])(
  "a %s typed while the plan is written is heard under the lock, before approval",
  async (how) => {
    const host = await startHost({ files: project, answers: ["Save only"] });
    host.script.add(() => host.type("Round the tax too", how).then(() => propose), fix, propose);
    await host.run("/plan Fix the cart");
    expect(host.requests[1].last).toBe("Round the tax too");
    expect(host.read("cart.txt")).toBe("broken\n");
    expect([host.dialogs.length, plans(host).length, host.requests.length]).toEqual([1, 1, 3]);
  },
);

test("a check of several lines, of which only the last would count, is sent back", async () => {
  const checked = (check) => call("create_plan", { content, check });
  const host = await plan({
    answers: ["Save only"],
    script: [checked("sh check.sh\ntrue"), checked("`sh check.sh && true`")],
  });
  expect(host.requests[1].last).toContain("must be one line");
  expect(host.dialogs[0].title).toContain("Check: sh check.sh && true\n");
});

test("the model hears what became of a draft that /plan reopened", async () => {
  const host = await plan({
    files: { ".pi/plans": "a file" },
    answers: ["Save only", "Save only"],
    script: [propose, say("Yes.")],
  });
  rmSync(join(host.cwd, ".pi/plans"));
  await host.run("/plan");
  await expect.poll(() => plans(host)).toHaveLength(1);
  await host.run("Is it saved?");
  expect(host.requests[1].body).toContain(`Saved to ${pathIn(host.dialogs[1])}`);
});

test("the saved plan is not among the goal's changes", async () => {
  const script = [call("create_plan", { content, check: "true" }), complete];
  const host = await startHost({ files: project, answers: ["Run as a goal"], script });
  execFileSync("git", ["init", "-q"], { cwd: host.cwd });
  await host.run("/plan Fix the cart");
  await expect.poll(host.said).toContain("No files changed");
});
