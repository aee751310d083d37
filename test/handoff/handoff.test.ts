import { existsSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { call, fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { isSummary, readAt, smallWindow, withSummaries } from "../support/context.ts";
import { carryOn, complete, turns } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

const DOCUMENT = "## Objective\nFix the cart.\n\n## Exact next action\nRound to cents.";

async function handOff(pi, line = "/handoff") {
  const old = pi.session.sessionFile;
  await pi.type(line);
  await expect.poll(() => pi.session.sessionFile).not.toBe(old);
  await expect.poll(() => existsSync(pi.session.sessionFile)).toBe(true);
  await pi.idle();
  return old;
}

async function afterChat(script, options = {}) {
  const pi = await startHost({ script: [say("Started."), ...script], ...options });
  await pi.run("Fix the cart");
  return pi;
}

test("a handoff opens a linked session, on disk at once, with the document and no turn", async () => {
  const pi = await afterChat([say(`${DOCUMENT}\nAPI_KEY=abc123def456 and sk-ant-${"a1".repeat(12)}`), say("Next.")]);
  pi.session.setThinkingLevel("high");
  const old = await handOff(pi, "/handoff the tax part");
  const saved = readFileSync(pi.session.sessionFile, "utf8");
  expect(pi.session.sessionManager.getHeader().parentSession).toBe(old);
  expect(saved).toMatch(/Round to cents.*API_KEY=\[redacted\] and \[redacted\].*the tax part/);
  expect([pi.session.sessionName, pi.session.thinkingLevel]).toEqual(["the tax part · handoff", "high"]);
  expect(pi.requests.map(isSummary)).toEqual([false, true]);
  await pi.run("Go");
  expect(pi.requests[2].system).toBe(pi.requests[0].system);
  expect(pi.requests[2].messages.map(({ text }) => text)).toEqual([expect.stringContaining(DOCUMENT), "Go"]);
});

test("a running goal is carried exactly, goes on in the new session, and cannot run in the old", async () => {
  const pi = await startHost();
  const steer = async () => {
    await pi.type("Keep the API stable", "steer");
    return carryOn();
  };
  withSummaries(pi, [...turns(1), steer, hang, complete], say("A summary that omits everything."));
  await pi.type("/goal Fix the cart --turns 7 --check true");
  await pi.requested(4);
  const old = await handOff(pi);
  await expect.poll(async () => (await pi.status()).goal).toMatchObject({ verified: true, turn: 3, limit: 7 });
  expect(pi.requests.at(-1).last).toMatch(/<objective>\nFix the cart[\s\S]*<command>\ntrue[\s\S]*Keep the API stable/);

  await pi.runtime.switchSession(old);
  await pi.run("/goal resume");
  expect((await pi.status()).goal.state).toBe("handed-off");
  expect(pi.said()).toContain("was handed off");

  await pi.session.navigateTree(pi.entries().find(({ message }) => message?.role === "toolResult").id);
  await pi.run("/goal resume");
  expect((await pi.status()).goal.state).toBe("handed-off");
  expect(pi.requests).toHaveLength(6);
});

test("the new session's name holds no secret", async () => {
  const pi = await afterChat([say(DOCUMENT)]);
  await handOff(pi, "/handoff use DB_PASSWORD=swordfish");
  expect(readFileSync(pi.session.sessionFile, "utf8")).not.toContain("swordfish");
});

test("the summary is retried as Pi's own requests are", async () => {
  const pi = await afterChat([fail("529 overloaded"), say(DOCUMENT)], {
    piSettings: { retry: { enabled: true, baseDelayMs: 1 } },
  });
  await handOff(pi);
  expect(readFileSync(pi.session.sessionFile, "utf8")).toContain("Round to cents");
});

test("a handoff is refused while it would leave a queued message behind", async () => {
  const pi = await startHost();
  const steer = async () => {
    await pi.type("Keep the API stable", "steer");
    await pi.type("/handoff");
    return carryOn();
  };
  withSummaries(pi, [steer, complete]);
  await pi.run("/goal Work hard");
  expect(pi.said()).toContain("still queued");
  expect(pi.requests.map(isSummary)).toEqual([false, false]);
  expect(pi.requests[1].body).toContain("Keep the API stable");
});

test("a paused goal stays paused", async () => {
  const pi = await startHost({ script: [...turns(1), say(DOCUMENT)] });
  await pi.run("/goal Work --turns 1");
  await handOff(pi);
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 1, limit: 1 });
  expect(pi.requests).toHaveLength(3);
});

test("blank, failed, cut-off and cancelled summaries each have their message, and change nothing", async () => {
  const pi = await afterChat([say(" "), fail("400 no"), { text: "Half", cutOff: true }, hang]);
  const [file, messages] = [pi.session.sessionFile, [...pi.session.messages]];
  for (const requests of [2, 3, 4, 5]) {
    await pi.run("/handoff");
    await pi.requested(requests);
  }
  await pi.run("/handoff cancel");
  expect(pi.notices.map(({ text }) => text)).toEqual(
    [/blank/, /provider: 400 no/, /cut off/, /cancelled/].map((text) => expect.stringMatching(text)),
  );
  expect([pi.session.sessionFile, pi.session.messages]).toEqual([file, messages]);
});

test("a goal goes on where it was when its handoff fails", async () => {
  const pi = await startHost({ script: [hang, fail("400 no"), complete] });
  await pi.type("/goal Work hard");
  await pi.requested(1);
  await pi.type("/handoff");
  await expect.poll(async () => (await pi.status()).goal).toMatchObject({ state: "complete", turn: 1 });
});

test("new work overtakes a summary", async () => {
  const pi = await afterChat([hang, say("Answer.")]);
  await pi.type("/handoff");
  await pi.requested(2);
  await pi.run("One more thing");
  expect(pi.said()).toContain("new work began");
});

test("a summary is paid for once, even if the switch fails and Pi is killed", async () => {
  let veto = true;
  const first = await afterChat([say(DOCUMENT)], {
    extensions: [(api) => api.on("session_before_switch", () => ({ cancel: veto }))],
  });
  await first.run("/handoff");
  await expect.poll(first.said).toContain("not opened");
  veto = false;
  const pi = await first.restart();
  await handOff(pi);
  expect(pi.requests).toEqual([]);
  expect(readFileSync(pi.session.sessionFile, "utf8")).toContain("Round to cents");
});

test("a goal comes back if the new session never reached the disk", async () => {
  const pi = await startHost({ script: [report("ask", "Which?"), say(DOCUMENT)] });
  await pi.run("/goal Work hard");
  const old = await handOff(pi);
  await pi.close();
  rmSync(pi.session.sessionFile);
  const reopened = await startHost({ sandbox: pi, sessionFile: old });
  expect((await reopened.status()).goal).toMatchObject({ state: "paused", objective: "Work hard", turn: 1 });
});

test("the summary request fits when the context is nearly full", async () => {
  const pi = await startHost({
    contextWindow: 32_000,
    piSettings: { compaction: { enabled: false } },
    script: [say("Read."), say(DOCUMENT)],
  });
  await pi.run(`First words. ${"filler ".repeat(17_000)} Last words.`);
  await handOff(pi);
  expect(pi.requests[1].body.length / 4 + 8192).toBeLessThan(32_000);
  expect(pi.requests[1].last).toMatch(/First words[\s\S]*Last words/);
});

test("--fresh hands off at the threshold instead of compacting, headless too", async () => {
  const pi = await startCli(smallWindow);
  withSummaries(pi, [readAt(26_000), carryOn(), readAt(31_000), complete], say(DOCUMENT));
  const { code, stdout } = await pi.run("-p", "/goal --fresh Work --check true");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^✓ Goal verified[\s\S]*2 turns/)]);
  expect(pi.requests.map(isSummary)).toEqual([false, true, false, false, true, false]);
  expect(pi.requests.at(-1).messages[0].text).toContain(DOCUMENT);
});

test("--fresh leaves no queued message behind", async () => {
  const pi = await startHost(smallWindow);
  const steer = async () => {
    await pi.type("Keep the API stable", "steer");
    return readAt(26_000);
  };
  withSummaries(pi, [steer, complete], say(DOCUMENT));
  await pi.run("/goal --fresh Work");
  expect(pi.requests.map(isSummary)).toEqual([false, false]);
  expect(pi.requests[1].last).toBe("Keep the API stable");
});

test("the turn limit ends --fresh handoffs that never come to a report", async () => {
  const pi = await startHost(smallWindow);
  pi.script.otherwise = (request) => (isSummary(request) ? say(DOCUMENT) : readAt(26_000));
  await pi.type("/goal --fresh Work --turns 2");
  await expect.poll(pi.said).toContain("turn limit");
  await pi.idle();
  expect((await pi.status()).goal).toMatchObject({ state: "paused", turn: 2 });
  expect(pi.requests.filter(isSummary)).toHaveLength(3);
});

test("pi -c -p /handoff leaves the new session for the next -c", async () => {
  const pi = await startCli({ script: [say("Started."), say(DOCUMENT), say("Next.")] });
  await pi.run("-p", "Fix the cart");
  expect(await pi.run("-c", "-p", "/handoff")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("fresh session"),
  });
  await pi.run("-c", "-p", "Go");
  expect(pi.requests[2].messages).toHaveLength(2);
});

test.runIf(hasTmux)("the review takes only the keys that it shows, and its edits outlast Esc", async () => {
  const pi = await startTerminal({ script: [say("Started."), say(DOCUMENT)] });
  pi.type("Fix the cart");
  await pi.shows("Started.");
  pi.type("/handoff");
  await pi.shows("enter go · e edit summary");
  pi.press("p", "e");
  await pi.shows("Edit the handoff summary");
  pi.type(" Half up.");
  await pi.shows("enter go · e edit summary");
  pi.press("Escape");
  await pi.shows("cancelled");
  pi.type("/handoff");
  await pi.shows("enter go · e edit summary");
  pi.press("Enter");
  await pi.shows(/Round to cents\. Half up\.[\s\S]*Handed off/);
});

test("a 200-turn goal in a 32k window crosses compactions and a handoff to a verified end", async () => {
  const objective = "Port all 200 modules, keeping their names";
  const pi = await startHost({ ...smallWindow, files: { "big.txt": "lorem ipsum\n".repeat(200) } });
  let reports = 0;
  let handedOff = false;
  pi.script.otherwise = (request) => {
    if (isSummary(request)) return say("Some work was done.");
    if (reports === 120 && !handedOff) {
      handedOff = true;
      void pi.type("/handoff");
      return hang;
    }
    const lastResult = request.messages.findLast(({ role }) => role === "toolResult");
    if (!lastResult?.text.includes("lorem")) return call("read", { path: "big.txt" });
    return ++reports === 200 ? complete : carryOn();
  };
  const first = pi.session;
  await pi.type(`/goal ${objective} --turns 200 --check true`);
  await expect.poll(() => pi.said(), { timeout: 50_000 }).toContain("Goal verified");

  expect((await pi.status()).goal).toMatchObject({ verified: true, turn: 200, limit: 200 });
  expect(pi.session).not.toBe(first);
  for (const { sessionManager } of [first, pi.session]) {
    expect(sessionManager.getEntries().filter(({ type }) => type === "compaction").length).toBeGreaterThan(1);
  }
  const main = pi.requests.filter((request) => !isSummary(request));
  expect(main).toHaveLength(401);
  expect(main.filter(({ body }) => !body.includes(objective) || body.length / 4 > 32_000)).toEqual([]);
});
