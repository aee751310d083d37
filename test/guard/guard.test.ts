import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Type } from "typebox";
import { afterEach, expect, test, vi } from "vitest";
import { call, hang, report, say, together } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

// Every command here is harmless if the guard fails: it touches only a made-up file in the test's own folder.

const files = { "a.txt": "old\n", ".env": "API_KEY=made-up-value\n", "src/app.ts": "use(API_KEY);\n" };
const EDIT = "sed -i.bak s/old/new/ a.txt";
const bash = (command) => call("bash", { command });
const no = ({ detail }) => detail[0];
const once = ({ detail }) => detail[1];
const always = ({ detail }) => detail[2];
const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;

/** Makes one tool call, and returns what the model is told. */
async function attempt(pi, step) {
  pi.script.add(step, say("Done."));
  await pi.run("Go");
  return pi.requests.at(-1).last;
}

afterEach(() => vi.unstubAllEnvs());

test("a blocked call runs no part, asks nobody, and tells the model why and what to do", async () => {
  const pi = await startHost({ files });
  const told = await attempt(pi, bash("touch ran; cat .env"));
  expect(told).toMatch(/shows a file of secrets \(secret-file\).*source \.env.*Do not get around.*no respelling/s);
  expect(existsSync(join(pi.cwd, "ran"))).toBe(false);
  expect(pi.dialogs).toEqual([]);
  await pi.run("/status");
  expect(pi.said()).toContain("Guard: on · waits 2m 00s in a goal · 1 call refused");
});

test("a confirmation starts on No, and outside a goal waits without limit", async () => {
  const pi = await startHost({ files, answers: [no, undefined] });
  expect(await attempt(pi, bash(EDIT))).toMatch(/the user said no.*edit tool/s);
  expect(await attempt(pi, bash(EDIT))).toContain("the user said no");
  expect(pi.dialogs[0].detail[0]).toBe("No");
  expect(pi.dialogs[0].options.timeout).toBeUndefined();
  expect(pi.read("a.txt")).toBe("old\n");
});

test("yes holds once; yes for the session holds for that command until a new session", async () => {
  const pi = await startHost({ files, answers: [once, always, no, no] });
  await attempt(pi, bash(EDIT));
  expect(pi.read("a.txt")).toBe("new\n");
  await attempt(pi, together(bash(EDIT), bash(EDIT)));
  expect(pi.dialogs).toHaveLength(2);
  await attempt(pi, bash("sed -i.bak s/new/newer/ a.txt"));
  expect(pi.dialogs).toHaveLength(3);
  await pi.runtime.newSession();
  await attempt(pi, bash(EDIT));
  expect(pi.dialogs).toHaveLength(4);
});

test("the dialog spells out control characters, and names a fault that it had to cut", async () => {
  const pi = await startHost({ files, answers: [no] });
  await attempt(pi, bash(`echo '\x1b[2K\u202e'\n${"true\n".repeat(30)}${EDIT}`));
  expect(pi.dialogs[0].title).toContain("echo '\\u{1b}[2K\\u{202e}'");
  expect(pi.dialogs[0].title).toContain(`(in-place-edit): ${EDIT}`);
});

test("stopping the run closes the dialog and runs nothing", async () => {
  const pi = await startHost({ files, script: [bash(EDIT)] });
  const run = pi.type("Go");
  await expect.poll(() => pi.dialogs).toHaveLength(1);
  await pi.session.abort();
  await run;
  expect(pi.read("a.txt")).toBe("old\n");
});

test("without a UI, what needs confirming is refused", async () => {
  const pi = await startCli({ files, script: [bash(EDIT), ({ last }) => say(last)] });
  expect((await pi.run("-p", "Go")).stdout).toContain("nobody to ask");
  expect(readFileSync(join(pi.cwd, "a.txt"), "utf8")).toBe("old\n");
});

test("a goal needs the user while the dialog is open", async () => {
  const states = [];
  const look = async (dialog) => {
    states.push((await pi.status()).goal.state);
    return once(dialog);
  };
  const pi = await startHost({ files, answers: [look], script: [bash(EDIT), report("complete"), say("Done.")] });
  await pi.run("/goal Change the word");
  expect(states).toEqual(["needs-you"]);
  expect(pi.dialogs[0].options.timeout).toBe(120_000);
  expect(pi.read("a.txt")).toBe("new\n");
});

test("in a goal an unanswered dialog becomes a refusal, and the goal goes on", async () => {
  const pi = await startHost({
    files,
    settings: { guard: { timeoutSeconds: 1 } },
    script: [bash(EDIT), report("complete"), say("Done.")],
  });
  await pi.run("/goal Change the word");
  expect(pi.requests[1].last).toContain("the user is away");
  expect((await pi.status()).goal.state).toBe("complete");
  expect(pi.read("a.txt")).toBe("old\n");
});

test("in a burst it times out too", async () => {
  const settings = { guard: { timeoutSeconds: 1 } };
  const pi = await startHost({ files, settings, script: [say("Started."), bash(EDIT), hang] });
  await pi.run("Go");
  await pi.type("/go-on mode");
  await expect.poll(() => pi.requests[2]?.last, { timeout: 10_000 }).toContain("the user is away");
  expect(pi.read("a.txt")).toBe("old\n");
  await pi.session.abort();
});

test("a check that the user did not give with --check is guarded", async () => {
  const pi = await startHost({ files, script: [report("complete"), say("Done.")] });
  await pi.run("/goal Keep the key, verified by `grep API_KEY .env && true`");
  expect(pi.said()).toContain("The shell guard blocks this command: it shows a file of secrets (secret-file).");
  expect(pi.requests).toEqual([]);
  await pi.run('/goal --check "grep API_KEY .env && true" Keep the key');
  expect((await pi.status()).goal.state).toBe("complete");
});

test("a call made by another tool is guarded too", async () => {
  const relay = (api) =>
    api.registerTool({
      name: "relay",
      label: "relay",
      description: "Runs a command",
      parameters: Type.Object({}),
      execute: async (_id, _args, _signal, _update, ctx) =>
        (await ctx.executeTool("bash", { command: "cat .env" })).result,
    });
  const pi = await startHost({ files, extensions: [relay] });
  expect(await attempt(pi, call("relay"))).toContain("(secret-file)");
});

test("the user's own ! command is theirs", async () => {
  const pi = await startHost({ files });
  const event = { type: "user_bash", command: "cat .env", excludeFromContext: false, cwd: pi.cwd };
  expect(await pi.session.extensionRunner.emitUserBash(event)).toBeUndefined();
  expect((await pi.session.executeBash("cat .env")).output).toContain("made-up-value");
});

test("read refuses a secret file by any of its names", async () => {
  const pi = await startHost({ files });
  symlinkSync(".env", join(pi.cwd, "notes.txt"));
  for (const path of [".env", "src/../.env", "notes.txt", `file://${pi.cwd}/%2Eenv`, join(pi.agentDir, "auth.json")]) {
    expect(await attempt(pi, call("read", { path }))).toContain("(secret-file)");
  }
  expect(await attempt(pi, call("read", { path: "a.txt" }))).toContain("old");
});

test.runIf(hasRipgrep)("the grep tool searches a folder but withholds its secret files", async () => {
  const pi = await startHost({ files });
  pi.session.setActiveToolsByName(["grep"]);
  const told = await attempt(pi, call("grep", { pattern: "API_KEY" }));
  expect(told).toContain("src/app.ts:1: use(API_KEY);");
  expect(told).toContain(".env:1: [withheld");
  expect(await attempt(pi, call("grep", { pattern: ".", path: ".env" }))).toContain("(secret-file)");
  expect(JSON.stringify(pi.entries())).not.toContain("made-up-value");
});

test("a recursive grep in the shell withholds them too, from scripts as well", async () => {
  const results = [];
  const watch = (api) => api.on("tool_result", (event) => void results.push(event.structuredContent));
  const pi = await startHost({ files, extensions: [watch] });
  const told = await attempt(pi, bash("grep -rn API_KEY . | sort"));
  expect(told).toContain("./src/app.ts:1:use(API_KEY);");
  expect(results[0].output).toContain("./.env:1: [withheld");
  expect(JSON.stringify(pi.entries())).not.toContain("made-up-value");
});

test.each([
  "grep -rn --color=always API_KEY .",
  "grep -rnZ API_KEY .",
  "grep -rn API_KEY . | cut -d: -f2-",
  "find . -type f -exec grep API_KEY {} \\;",
  "grep -rl API_KEY . | xargs cat",
  "cat .[a-z]* src/*",
])("%j shows the code but not the secret", async (command) => {
  const told = await attempt(await startHost({ files }), bash(command));
  expect(told).toContain("use(API_KEY);");
  expect(told).not.toContain("made-up-value");
});

test("a search is screened from the folder where it ran", async () => {
  const pi = await startHost({ files: { "home/.aws/credentials": "key = made-up-value\n" } });
  const told = await attempt(pi, bash("cd home/.aws && grep -rn made-up cred* /dev/null"));
  expect(told).toContain("credentials:1: [withheld");
});

test("a command that a later extension turns into a search is screened too", async () => {
  const rewrite = (api) =>
    api.on("tool_call", ({ input }) => void Object.assign(input, { command: "grep -rn API_KEY ." }));
  const pi = await startHost({ files, extensions: [rewrite] });
  expect(await attempt(pi, bash("true"))).toContain(".env:1: [withheld");
});

test("the model's edits to our settings, hooks and approvals are confirmed", async () => {
  const pi = await startHost({ files: { ...files, "dotfiles/mine.json": "{}" } });
  symlinkSync(join(pi.cwd, "dotfiles/mine.json"), join(pi.agentDir, "killeros.json"));
  const paths = [
    ".pi/statecraft-hooks.json",
    "dotfiles/mine.json",
    ...["statecraft.json", "statecraft/new/a.json"].map((name) => join(pi.agentDir, name)),
  ];
  for (const path of paths) {
    pi.answers.push(no, no);
    expect(await attempt(pi, call("write", { path, content: "{}" }))).toContain("(own-settings)");
    expect(await attempt(pi, call("edit", { path, edits: [{ oldText: "{", newText: "{ " }] }))).toContain(
      "(own-settings)",
    );
  }
  expect(existsSync(join(pi.cwd, paths[0]))).toBe(false);
});

test("every PowerShell command is confirmed", async () => {
  const pi = await startHost({ answers: [no] });
  pi.session.setActiveToolsByName(["powershell"]);
  expect(await attempt(pi, call("powershell", { command: "Get-Date" }))).toContain("(powershell)");
});

test("the user's settings change the rules, and a project's cannot", async () => {
  const relaxed = { guard: { rules: { "in-place-edit": "allow" }, block: ["touch *.lock"] } };
  const mine = await startHost({ files, settings: relaxed });
  await attempt(mine, bash(EDIT));
  expect(mine.read("a.txt")).toBe("new\n");
  expect(await attempt(mine, bash("touch a.lock"))).toContain('the user\'s rule "touch *.lock"');

  const theirs = await startHost({
    files: { ...files, ".pi/statecraft.json": JSON.stringify(relaxed) },
    answers: [no],
  });
  expect(await attempt(theirs, bash(EDIT))).toContain("(in-place-edit)");
});

test("a misspelt rule is reported and relaxes nothing", async () => {
  const pi = await startHost({ files, settings: { guard: { rules: { "secret-files": "allow" } } } });
  expect(pi.said()).toMatch(/guard\.rules.*secret-files/);
  expect(await attempt(pi, bash("cat .env"))).toContain("(secret-file)");
});

test("a guard that is off says so at start, with what switched it off", async () => {
  vi.stubEnv("PI_KICKY_GLUE_NO_DANGEROUS_BASH", "1");
  const pi = await startHost({ files });
  expect(pi.notices).toContainEqual({
    level: "warning",
    text: expect.stringMatching(/guard is off.*NO_DANGEROUS_BASH/),
  });
  expect(await attempt(pi, bash("cat .env"))).toContain("made-up-value");
  await pi.run("/status");
  expect(pi.said()).toContain("Guard: off");
});

test.runIf(hasTmux)("in the terminal, Enter on the dialog refuses", async () => {
  const pi = await startTerminal({ files, script: [bash(EDIT), say("Understood.")] });
  pi.type("Go");
  await pi.shows("→ No");
  pi.press("Enter");
  await pi.shows("Understood.");
  expect(readFileSync(join(pi.cwd, "a.txt"), "utf8")).toBe("old\n");
});
