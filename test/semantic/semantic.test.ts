import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFiles } from "../../scripts/scripted/sandbox.ts";
import { call, report, say, together } from "../../scripts/scripted/script.ts";
import { renderPanel } from "../../ui/components/panel.ts";
import { patchScreen } from "../../ui/semantic/screen.ts";
import { startCli } from "../support/cli.ts";
import { replaceInFs } from "../support/fs.ts";
import { complete, fix, project } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

const intent = (name, more = {}) => call("semantic_intent", { intent: name, ...more });
const idOf = ({ body }, path) => new RegExp(`(doc_\\w+) ${path}`).exec(body)[1];
const list = intent("inspect");
const read =
  (...paths) =>
  (request) =>
    intent("modify", { documents: paths.map((path) => idOf(request, path)) });
const patch =
  (...edits) =>
  (request) =>
    call("semantic_patch", {
      summary: "Mend the cart",
      edits: edits.map(([path, oldText, newText]) => ({ document: idOf(request, path), oldText, newText })),
    });
const mend = patch(["cart.txt", "broken", "fixed"]);
const finish = ({ last }) => intent("complete", { text: "Mended.", observations: last.match(/obs_\w+/g) });
const done = say("Done.");

/** The cart and its check, without npm's start-up time. */
const files = { "cart.txt": project["cart.txt"], "note.txt": "old\n" };

async function semantic(options) {
  const host = await startHost({ files, ...options });
  await host.run("/semantic on");
  return host;
}

test("a patch is shown as a diff, applied, verified by the project's check, and completed on the host's word", async () => {
  const host = await semantic({
    files: project,
    answers: [true],
    script: [intent("inspect", { query: "BROKEN" }), read("cart.txt"), mend, finish],
  });
  await host.run("Mend the cart");
  expect(host.dialogs[0].detail).toContain("-broken\n+fixed");
  expect(host.read("cart.txt")).toBe("fixed\n");
  expect(host.said()).toContain("Mended.\nThe host observed: patched cart.txt; npm test passed.");
  expect(host.requests).toHaveLength(4);
});

test("its tools exist only once it is used, replace all others, and leave no trace in the tool list", async () => {
  const host = await startHost({
    files,
    script: [done, together(fix, call("read", { path: "cart.txt" })), done, done],
  });
  await host.run("Hello");
  expect(host.session.getAllTools().filter(({ name }) => name.startsWith("semantic"))).toEqual([]);
  for (const text of ["/semantic", "Mend it", "/semantic", "Again"]) await host.run(text);

  const [before, locked, refused, after] = host.requests;
  expect(before.body).not.toMatch(/semantic/i);
  expect(locked.tools.toSorted()).toEqual(["goal_update", "question", "semantic_intent", "semantic_patch"]);
  expect(refused.body.match(/is refused in semantic mode/g)).toHaveLength(2);
  expect(host.read("cart.txt")).toBe("broken\n");
  expect(after.tools).toEqual(before.tools);
});

test.each([true, false])("reads stay in the project and skip secrets (in Git: %s)", async (inGit) => {
  const host = await semantic({
    files: {
      "a.txt": "needle plain",
      ".env": "needle secret",
      id_rsa: "needle secret",
      "node_modules/b.js": "needle vendored",
    },
    script: [intent("inspect", { query: "needle" }), list, done],
  });
  writeFileSync(join(host.root, "outside.txt"), "needle outside");
  symlinkSync("../outside.txt", join(host.cwd, "out.txt"));
  symlinkSync(".env", join(host.cwd, "harmless.txt"));
  host.write({ ".gitignore": "node_modules" });
  if (inGit) execFileSync("git", ["init", "-q"], { cwd: host.cwd });
  await host.run("Look around");
  expect(host.requests[1].last).toContain("needle plain");
  expect(host.requests[2].body).not.toMatch(/needle (secret|outside|vendored)|out\.txt|harmless/);
});

test("a document that becomes a link out of the project is no longer read", async () => {
  const host = await semantic();
  host.script.add(
    list,
    (request) => {
      writeFileSync(join(host.root, "outside.txt"), "private");
      rmSync(join(host.cwd, "note.txt"));
      symlinkSync("../outside.txt", join(host.cwd, "note.txt"));
      return read("note.txt")(request);
    },
    done,
  );
  await host.run("Look around");
  expect(host.requests[2].last).toContain("note.txt leads outside the project");
});

test.each(["before it is proposed", "while the user reads it"])(
  "a file that changes %s stops the whole patch",
  async (when) => {
    const host = await semantic();
    const meddle = (moment) => moment === when && host.write({ "note.txt": "old\nmine\n" });
    host.answers.push(() => {
      meddle("while the user reads it");
      return true;
    });
    host.script.add(
      list,
      read("cart.txt", "note.txt"),
      (request) => {
        meddle("before it is proposed");
        return patch(["cart.txt", "broken", "fixed"], ["note.txt", "old", "new"])(request);
      },
      done,
    );
    await host.run("Mend it");
    expect(host.requests[3].last).toContain("note.txt has changed since you read it");
    expect([host.read("cart.txt"), host.read("note.txt")]).toEqual(["broken\n", "old\nmine\n"]);
    expect(readdirSync(host.cwd)).toEqual(["cart.txt", "note.txt"]);
  },
);

const both = [list, read("cart.txt", "note.txt"), patch(["cart.txt", "broken", "fixed"], ["note.txt", "old", "new"])];
const contents = ({ cwd }) =>
  Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")]));

test("a patch whose second file cannot be replaced is taken back from the first", async () => {
  const host = await semantic({ answers: [true], script: [...both, done] });
  let midway: string;
  replaceInFs("renameSync", (rename) => (from, to) => {
    if (!to.endsWith("note.txt")) return rename(from, to);
    midway = host.read("cart.txt");
    throw new Error("resource busy");
  });
  await host.run("Mend it");
  expect(midway).toBe("fixed\n");
  expect(host.requests[3].last).toContain("nothing was changed: resource busy");
  expect(contents(host)).toEqual(files);
});

const DIES_MIDWAY = `const fs = require("node:fs"), rename = fs.renameSync;
fs.renameSync = (from, to) => (to.endsWith("note.txt") ? process.kill(process.pid, "SIGKILL") : rename(from, to));`;

test.each([
  ["", {}, /has been undone\./],
  [", but not the user's later work", { "cart.txt": "mine\n" }, /except in what has changed since: .*cart\.txt/],
])("the next start undoes a patch that a crash cut short%s", async (_name, later, notice) => {
  const cli = await startCli({ files, agentFiles: { "dies.cjs": DIES_MIDWAY }, script: both });
  cli.env.NODE_OPTIONS = `--require ${join(cli.agentDir, "dies.cjs")}`;
  const pi = cli.rpc();
  pi.onEvent(
    ({ method, id }) => method === "confirm" && pi.write({ type: "extension_ui_response", id, confirmed: true }),
  );
  await pi.type("/semantic on");
  await pi.type("Mend it");
  await expect(pi.waitFor(({ type }) => type === "agent_settled")).rejects.toThrow();
  expect(contents(cli)).toMatchObject({ "cart.txt": "fixed\n", "note.txt": "old\n" });

  writeFiles(cli.cwd, later);
  const next = await startHost({ sandbox: cli });
  expect(next.said()).toMatch(notice);
  expect(contents(cli)).toEqual({ ...files, ...later });
  await next.session.reload();
  expect(next.notices).toHaveLength(1);
});

test.runIf(process.getuid?.() === 0)("a patch by root keeps the file's owner", async () => {
  const host = await semantic({ answers: [true], script: [list, read("cart.txt"), mend, done] });
  chownSync(join(host.cwd, "cart.txt"), 1234, 1234);
  await host.run("Mend it");
  expect(contents(host)).toEqual({ ...files, "cart.txt": "fixed\n" });
  expect(statSync(join(host.cwd, "cart.txt"))).toMatchObject({ uid: 1234, gid: 1234 });
});

test("a patch keeps a file's byte-order mark, line ends and mode, and takes its text literally", async () => {
  const host = await semantic({
    files: { "run.bat": "\ufeffone\r\ntwo\r\nthree\n" },
    answers: [true],
    script: [list, read("run.bat"), patch(["run.bat", "one\ntwo", "$&\n2"], ["run.bat", "three", "3"]), done],
  });
  chmodSync(join(host.cwd, "run.bat"), 0o750);
  await host.run("Change it");
  expect(host.read("run.bat")).toBe("\ufeff$&\r\n2\r\n3\n");
  expect(statSync(join(host.cwd, "run.bat")).mode & 0o777).toBe(0o750);
  expect(host.requests[3].last).toContain("not verified");
});

test("a declined patch changes nothing, and costs no further request", async () => {
  const host = await semantic({ answers: [false], script: [list, read("cart.txt"), mend] });
  await host.run("Mend it");
  expect(host.read("cart.txt")).toBe("broken\n");
  expect(host.requests).toHaveLength(3);
});

test.each(["abort", "/semantic off"])("an approval that comes after %s applies nothing", async (how) => {
  const answer = Promise.withResolvers();
  const host = await semantic({ answers: [() => answer.promise], script: [list, read("cart.txt"), mend] });
  const running = host.type("Mend it");
  await expect.poll(() => host.dialogs).toHaveLength(1);
  await (how === "abort" ? host.session.abort() : host.type(how));
  answer.resolve(true);
  await running;
  expect(host.read("cart.txt")).toBe("broken\n");
  expect(host.requests).toHaveLength(3);
});

test("complete is refused while the check fails after a patch", async () => {
  const host = await semantic({
    files: project,
    answers: [true],
    script: [list, read("cart.txt"), patch(["cart.txt", "broken", "worse"]), finish, done],
  });
  await host.run("Mend it");
  expect(host.requests[3].last).toMatch(/npm test exited 1.*expected 19\.99/s);
  expect(host.requests[4].last).toContain("the check has not passed");
});

test("complete says that a patch is unverified, even if the model leaves that out", async () => {
  const citePatch = ({ last }) => intent("complete", { text: "Mended.", observations: last.match(/obs_\w+/) });
  const host = await semantic({ answers: [true], script: [list, read("cart.txt"), mend, citePatch] });
  await host.run("Mend it");
  expect(host.said()).toContain("The host observed: patched cart.txt; not verified");
});

test("a pass cannot be cited once the check has failed again", async () => {
  const host = await semantic({ files: project, answers: [true] });
  const breakAndVerify = () => {
    host.write({ "cart.txt": "broken\n" });
    return intent("verify");
  };
  host.script.add(list, read("cart.txt"), mend, breakAndVerify, () => finish(host.requests[3]));
  await host.run("Mend it");
  expect(host.requests[3].last).toContain("npm test passed");
  expect(host.said()).toContain("The host observed: patched cart.txt; npm test exited 1.");
});

test.each([
  [2, "line 2 of 2 is too long to show"],
  [9, "ends at line 2"],
])("a read from line %i that can show nothing says why", async (line, why) => {
  const from = (request) => intent("inspect", { documents: [idOf(request, "min.js")], line });
  const host = await semantic({ files: { "min.js": `a\n${"b".repeat(70_000)}\n` }, script: [list, from, done] });
  await host.run("Look around");
  expect(host.requests[2].last).toContain(why);
});

test("a sentence that is typed as the patch screen opens does not apply it", () => {
  const closed = [];
  const screen = patchScreen({ close: (applies) => closed.push(applies) }, "Mend", "-a\n+b");
  for (const key of "round to 2 digits\r") screen.handleInput(key);
  expect(closed).toEqual([false]);
});

test.each([
  ["an unknown intent", intent("execute")],
  ["an unknown field", intent("inspect", { path: "cart.txt" })],
  ["a path for an id", intent("inspect", { documents: ["cart.txt"] })],
  ["an invented observation", intent("complete", { text: "Done.", observations: ["constructor"] })],
  ["no observation", intent("complete", { text: "Done." })],
  ["a patch to an unread document", mend],
])("%s gets one repair, and a second stops the run", async (_name, malformed) => {
  const host = await semantic({ script: [list, malformed, list, malformed, malformed, done] });
  await host.run("Mend it");
  expect(host.requests[2].last).toContain("one try to repair");
  expect(host.requests).toHaveLength(5);
  expect(host.said()).toContain("malformed again after one repair");
});

test("two malformed calls in one response still leave the repair", async () => {
  const host = await semantic({
    script: [together(intent("a"), intent("b")), intent("clarify", { text: "Which cart?" })],
  });
  await host.run("Mend it");
  expect(host.said()).toContain("Which cart?");
});

test("under a goal it needs the user for each patch, and verifies with the goal's check", async () => {
  const host = await semantic({ script: [list, read("cart.txt"), mend, finish, complete] });
  const answer = Promise.withResolvers();
  host.answers.push(() => answer.promise);
  await host.type('/goal Mend the cart --check "grep -q fixed cart.txt"');
  await expect.poll(async () => (await host.status()).goal.state).toBe("needs-you");
  answer.resolve(true);
  await expect.poll(async () => (await host.status()).goal.verified).toBe(true);
  expect(host.requests[3].last).toContain("grep -q fixed cart.txt passed");
  expect(host.requests[4].last).toContain("Now report with goal_update");
});

test("a failed repair pauses a goal, with the reason", async () => {
  const host = await semantic({ script: [intent("a"), intent("b"), report("complete")] });
  await host.run("/goal Mend the cart");
  await expect
    .poll(async () => (await host.status()).goal)
    .toMatchObject({ state: "paused", reason: expect.stringContaining("malformed") });
  expect(host.requests).toHaveLength(2);
});

test("the mode and its ids survive a restart", async () => {
  const first = await semantic({ script: [list, read("cart.txt"), done] });
  await first.run("Look around");
  const second = await first.restart({ answers: [true], script: [mend, done] });
  await second.run("Mend it");
  expect(second.requests[0].tools).toEqual(first.requests[0].tools);
  expect(second.read("cart.txt")).toBe("fixed\n");
});

test("it and plan mode exclude each other", async () => {
  const host = await semantic();
  for (const text of ["/plan", "/semantic off", "/plan", "/semantic on"]) await host.run(text);
  expect(host.said()).toMatch(/Leave it with \/semantic off.*leave with \/plan off/s);
  expect(await host.status()).toMatchObject({ plan: { state: "planning" }, semantic: { state: "off" } });
});

test("without a UI the diff is printed and not applied", async () => {
  const cli = await startCli({ files, script: [list, read("cart.txt"), mend] });
  const { stdout, stderr } = await cli.run("-p", "/semantic on", "Mend it");
  expect(stdout).toContain("-broken\n+fixed");
  expect(stderr).toContain("approval needs a UI");
  expect(cli.requests).toHaveLength(3);
});

test("without a UI a goal pauses at its first patch, which nobody can approve", async () => {
  const cli = await startCli({ files, script: [list, read("cart.txt"), mend] });
  const { stdout, code } = await cli.run("-p", "/semantic on", "/goal Mend the cart");
  expect(stdout).toMatch(/Goal paused: .*a patch needs approval/);
  expect([code, cli.requests.length]).toEqual([1, 3]);
});

test("a complete that comes with its patch does not tell of a declined one as done", async () => {
  const hasty = (request) => together(mend(request), finish(request));
  const host = await semantic({ answers: [false], script: [list, read("cart.txt"), hasty, done] });
  await host.run("Mend it");
  expect(host.said()).not.toContain("Mended.");
  expect(host.requests[3].body).toMatch(/declined the patch.*cannot come in the same response/s);
});

test("the patch screen fits any terminal, and obeys no text", () => {
  const theme = loadTheme();
  const screen = patchScreen({ theme }, awkward, `-${awkward}\n+${awkward}`);
  sweep((width, height) => renderPanel(screen.panel(width - 2), width, height, theme).lines, {
    keeps: ["Reject", "Apply"],
  });
});

test.skipIf(!hasTmux)("in the terminal, Apply is a choice and not the default", async () => {
  const terminal = await startTerminal({ files, script: [list, read("cart.txt"), mend, finish] });
  terminal.type("/semantic");
  await terminal.shows("Semantic mode is on");
  terminal.type("Mend it");
  await terminal.shows(/-broken.*\+fixed.*→ 1 Reject/s);
  terminal.press("Right", "Enter");
  await terminal.shows("The host observed: patched cart.txt");
});
