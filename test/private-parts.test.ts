import { AgentSession, getSelectListTheme } from "@earendil-works/pi-coding-agent";
import { Editor, ProcessTerminal, Text, TuiMainScreen } from "@earendil-works/pi-tui";
import { describe, expect, test } from "vitest";
import { createPiEditor } from "../effects/pi/private-editor.ts";
import { sessionOf } from "../effects/pi/private-session.ts";
import { report, say } from "../scripts/scripted/script.ts";
import { startCli } from "./support/cli.ts";
import { project } from "./support/goal.ts";
import { startHost } from "./support/host.ts";

// Each reach past Pi's interfaces, on a real Pi that has been changed as a later release might be.
// On Pi as it is: composer/editor.test.ts (pastes), goal/screens.test.ts (Esc) and goal/headless.test.ts (stdout).

describe("the session", () => {
  /** A Pi whose contexts no longer call the session through its prototype. */
  async function changedPi(options) {
    const pi = await startHost(options);
    pi.session.getContextUsage = pi.session.getContextUsage.bind(pi.session);
    return pi;
  }

  test("is the one behind the context, and Pi is left as it was", async () => {
    const [first, second] = [await startHost(), await startHost()];
    const { getContextUsage } = AgentSession.prototype;
    for (const { session } of [first, second]) expect(sessionOf(session.extensionRunner.createContext())).toBe(session);
    expect(AgentSession.prototype.getContextUsage).toBe(getContextUsage);
  });

  test("out of reach, a side question is refused with the remedy, and the conversation goes on", async () => {
    const pi = await changedPi({ script: [say("Hello."), say("Still here.")] });
    await pi.run("Hi");
    await pi.run("/btw Why?");
    await expect.poll(pi.said).toContain("Update pi-statecraft");
    await pi.run("Again");
    expect(pi.requests.map(({ last }) => last)).toEqual(["Hi", "Again"]);
  });

  test("out of reach, the model's check is not run, its report counts, and nothing passes for reviewed", async () => {
    const withCheck = report("continue", "It fails.", { nextAction: "Fix it.", checks: ["touch ran"] });
    const pi = await changedPi({ files: project, script: [withCheck, report("complete", "Done.")] });
    await pi.run("/goal Fix the cart");
    await expect.poll(async () => (await pi.status()).goal.state).toBe("paused");
    expect(pi.requests[1].last).toContain("Update pi-statecraft");
    expect(() => pi.read("ran")).toThrow("ENOENT");
    expect(pi.reviews).toEqual([]);
    expect(JSON.stringify((await pi.status()).goal)).toContain("Update pi-statecraft");
  });
});

test("where stdout cannot be muted, a command still runs, and warns of the earlier answer", async () => {
  const fixStdout = `export default () => {
    Object.defineProperty(process.stdout, "_write", { value: process.stdout._write, writable: false });
  };`;
  const pi = await startCli({ script: [say("An old answer.")], agentFiles: { "extensions/fix-stdout.ts": fixStdout } });
  await pi.run("-p", "Hello");
  expect(await pi.run("-c", "-p", "/status --json")).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^{.*}\nAn old answer\.\n$/),
    stderr: expect.stringContaining("an earlier answer may follow"),
  });
});

describe("the editor", () => {
  /** One of Pi's objects as it would look from outside, were this member made `#private`. */
  const without = (member, object) =>
    new Proxy(object, {
      get(target, key) {
        if (key === member) return undefined;
        return typeof target[key] === "function" ? target[key].bind(target) : target[key];
      },
    });

  function setUp() {
    const tui = new TuiMainScreen(new ProcessTerminal());
    const editor = new Editor(tui, { borderColor: (text) => text, selectList: getSelectListTheme() });
    const notices = [];
    const ctx = { ui: { notify: (text) => notices.push(text) } };
    return { tui, editor, notices, ctx, piEditor: createPiEditor() };
  }

  test.each(["pastes", "pasteCounter", "state"])("without `%s`, it takes every paste, and warns once", (member) => {
    const { editor, notices, ctx, piEditor } = setUp();
    const text = "line\n".repeat(20);
    const paste = () => editor.handleInput(`\x1b[200~${text}\x1b[201~`);
    piEditor.expandingRepeats(ctx, without(member, editor), paste);
    piEditor.expandingRepeats(ctx, without(member, editor), paste);
    expect(editor.getExpandedText()).toBe(text + text);
    expect(notices).toEqual([expect.stringContaining("cannot open its marker")]);
  });

  test("where the focus cannot be told, Esc still counts, with one warning", () => {
    const { tui, editor, notices, ctx, piEditor } = setUp();
    tui.setFocus(editor);
    expect(piEditor.isPromptFocused(ctx, tui)).toBe(true);
    tui.setFocus(new Text("A dialog"));
    expect([piEditor.isPromptFocused(ctx, tui), notices]).toEqual([false, []]);

    const changed = without("getFocusedComponent", tui);
    expect([piEditor.isPromptFocused(ctx, changed), piEditor.isPromptFocused(ctx, changed)]).toEqual([true, true]);
    expect(notices).toEqual([expect.stringContaining("Esc in a dialog also stops work")]);
  });
});
