import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { call, fail, hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { loadTheme } from "../support/sweep.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { commitAll } from "./support.ts";

const accent = (name) => loadTheme(name).getFgAnsi("accent");
const wears = (pi, name) => expect.poll(() => pi.screen({ colours: true }), { interval: 50 }).toContain(accent(name));
const piSettings = (pi) => JSON.parse(readFileSync(join(pi.agentDir, "settings.json"), "utf8"));
const ready = /statecraft \d/;

describe.runIf(hasTmux)("in the real terminal", () => {
  test("the masthead, receipt, footer and title describe the work, and nothing is drawn at rest", async () => {
    const cli = await startCli({
      files: { "cart.js": "floor\n" },
      script: [call("write", { path: "cart.js", content: "round\n" }), say("Rounded.")],
    });
    commitAll(cli.cwd);
    const pi = await startTerminal({ cli, rows: 40, ready });
    await pi.shows(/statecraft \d\S+ · pi \d.*\n.*scripted-model · ~\/project \(fix\/cart\)\n.*esc interrupt/);
    const output = join(pi.root, "output");
    pi.tmux("pipe-pane", `cat > '${output}'`);
    pi.type("Fix the cart");
    await pi.shows(/✓ Done · \d+s · \S+ tokens · .*\$\S+ · 1 file changed\n +cart\.js \+1 -1/);
    await pi.shows(/↑\S+ ↓\S+ · \$\S+ · \S+\/200k [\d.]+% \(auto\) +scripted-model • medium/);
    await expect.poll(pi.title).toBe("✓ done · π - project");
    pi.type("/name cart work");
    await expect.poll(pi.title).toBe("✓ done · π - cart work - project");
    await pi.shows("(fix/cart) • cart work");
    const silent = async () => {
      const { size } = statSync(output);
      await sleep(1200);
      return statSync(output).size === size;
    };
    await expect.poll(silent).toBe(true);
  });

  test("before the first login the masthead says how to get a model", async () => {
    const pi = await startTerminal({ agentFiles: { "models.json": { providers: {} } }, rows: 40, ready });
    await pi.shows("no model: /login · ~/project");
  });

  test("our theme follows the terminal, outlives /reload and /clear, and is never saved", async () => {
    const pi = await startTerminal({ env: { COLORFGBG: "0;15" }, ready });
    await wears(pi, "statecraft-light");
    pi.type("/reload");
    await pi.shows("Reloaded");
    await wears(pi, "statecraft-light");
    pi.type("/clear");
    await pi.shows("Start a new session?");
    pi.press("Enter");
    await expect.poll(pi.screen).not.toMatch(/Reloaded|Start a new/);
    await wears(pi, "statecraft-light");
    pi.write("\x1b[?997;1n");
    await wears(pi, "statecraft");
    expect(piSettings(pi).theme).toBeUndefined();
  });

  test("a terminal that reports a light background after the start gets the light theme", async () => {
    const pi = await startTerminal({ ready });
    await wears(pi, "statecraft");
    pi.tmux("set", "-g", "window-style", "fg=#000000,bg=#ffffff");
    // Pi asks for the colours again, and the answer comes after our theme is applied.
    pi.type("/reload");
    await wears(pi, "statecraft-light");
  });

  test.each([
    ["saved", { piSettings: { theme: "light" } }],
    ["given for one run", { args: ["--use-theme", "light"] }],
  ])("a light theme that is %s and another extension's status are both kept", async (_how, options) => {
    const other = `export default (pi) => pi.on("session_start", (_, { ui }) => {
      pi.registerCommand("theme-name", { handler: async () => ui.setStatus("name", "theme=" + ui.theme.name) });
      ui.setStatus("other", "\\x1b[35mlint: 3 problems\\x1b[39m");
    });`;
    const pi = await startTerminal({ ...options, agentFiles: { "extensions/other.js": other }, ready });
    await pi.shows("lint: 3 problems");
    expect(pi.screen({ colours: true })).toContain("\x1b[35mlint: 3 problems");
    pi.type("/theme-name");
    await pi.shows("theme=light lint: 3 problems");
  });

  test.each([
    ["statecraft", "plan", undefined],
    ["statecraft-light", "plan-light", "statecraft-light"],
    ["statecraft", "plan", "statecraft-light/statecraft"],
  ])("%s comes back after %s, with the saved theme still %s", async (usual, temporary, theme) => {
    const source = `import { registerTheme, setTemporaryTheme } from ${JSON.stringify(join(packageRoot, "ui/terminal/theme.ts"))};
      export default (pi) => {
        registerTheme({ pi, settings: { current: { ui: { theme: true } } } });
        pi.registerCommand("wear", { handler: async (name) => setTemporaryTheme(name || undefined) });
        pi.on("session_start", (_, { ui }) => ui.setHeader((_, theme) => ({ render: () => [theme.fg("accent", "sample")], invalidate() {} })));
      };`;
    const load = ["--theme", join(packageRoot, "resources/themes")];
    const pi = await startTerminal({
      piSettings: { theme },
      agentFiles: { "extensions/wear.ts": source },
      load,
      ready: "sample",
    });
    await wears(pi, usual);
    pi.type("/wear plan");
    await wears(pi, temporary);
    pi.type("/wear");
    await wears(pi, usual);
    expect(piSettings(pi).theme).toBe(theme);
  });

  test("with its parts switched off, the screen is Pi's own", async () => {
    const ui = { masthead: false, theme: false, footer: false, receipts: false, title: false };
    const pi = await startTerminal({ settings: { ui }, script: [say("Hello.")], rows: 40 });
    await pi.shows("[Extensions]");
    pi.type("Hi");
    await pi.shows(/Hello\.[\s\S]*%\/200k/);
    expect(pi.screen()).not.toMatch(/statecraft \d|✓ Done/);
    expect(pi.screen({ colours: true })).not.toContain(accent("statecraft"));
    expect(pi.title()).toBe("π - project");
  });

  test("quietStartup hides the masthead, as it hides Pi's header", async () => {
    const pi = await startTerminal({ piSettings: { quietStartup: true }, ready: /\d\/200k \d/ });
    expect(pi.screen()).not.toMatch(ready);
  });

  test("after a paste of 30 lines of CJK and emoji, the screen works from 200 columns down to 20 by 10", async () => {
    const pi = await startTerminal({ columns: 200, rows: 50, script: [fail("401 Invalid API key")], ready });
    const pasted = Array.from({ length: 30 }, (_, line) => `${line} 修复购物车合计 🛒`).join("\n");
    pi.type(pasted);
    await pi.shows(/✗ Failed[\s\S]*\/login/);
    expect(pi.requests[0].last).toBe(pasted);
    for (const [columns, rows] of [
      [120, 24],
      [50, 16],
      [20, 10],
    ]) {
      pi.resize(columns, rows);
      await pi.shows(new RegExp(`^─{${columns}}\\n~/project\\n.*% .*scr.*\\n$(?!\\n)`, "m"));
    }
    pi.press("Up");
    await pi.shows(/0 修复购物车合计|paste #/);
  });

  test("the bell reaches the terminal, and a screen that the user opens in a run does not need them", async () => {
    const reply = Promise.withResolvers();
    const pi = await startTerminal({ settings: { completionSound: true }, script: [() => reply.promise], ready });
    const rang = () => pi.tmux("display", "-p", "#{window_bell_flag}").trim();
    pi.type("Long work");
    await pi.requested(1);
    pi.type("/notification");
    await pi.shows("On (current)");
    expect([pi.title(), rang()]).toEqual(["▸ running · π - project", "0"]);
    pi.press("Escape");
    reply.resolve(say("Done."));
    await expect.poll(rang).toBe("1");
  });

  test("a goal's question shows in the title, also after a restart", async () => {
    const first = await startTerminal({ script: [report("ask", "Half up or half even?")], ready });
    first.type("/goal Fix cart rounding");
    await expect.poll(first.title).toBe("? needs you · π - project");
    first.close();
    const pi = await startTerminal({ cli: first.cli, args: ["--continue"], rows: 50, ready });
    await pi.shows("reply to continue");
    await expect.poll(pi.title).toBe("? needs you · π - project");
  });

  test("/exit stops the work and quits", async () => {
    const pi = await startTerminal({ script: [hang], ready });
    pi.type("Long work");
    await pi.requested(1);
    pi.type("/exit");
    await expect.poll(() => pi.tmux("display", "-p", "#{pane_dead}").trim()).toBe("1");
    expect(pi.tmux("capture-pane", "-p", "-S", "-")).toContain("To resume this session");
  });

  test("/exit quits from a compaction too", async () => {
    const piSettings = { compaction: { keepRecentTokens: 1 } };
    const pi = await startTerminal({ piSettings, script: [say("Hello."), hang, hang], ready });
    pi.type("Hi");
    await pi.shows("✓ Done");
    pi.type("/compact");
    await pi.requested(2);
    pi.type("/exit");
    await expect.poll(() => pi.tmux("display", "-p", "#{pane_dead}").trim()).toBe("1");
  });

  test("an account is labelled as a subscription only if it signed in to one", async () => {
    const account = (name, method) => ({ name, provider: "anthropic", method, item: crypto.randomUUID() });
    const accounts = [account("plan", "oauth"), account("key", "api_key")];
    const use = `export default (pi) => pi.registerCommand("use", {
      handler: (name, { modelRegistry }) => pi.setModel(modelRegistry.getAll().find((each) => each.provider === name)),
    });`;
    const agentFiles = { "statecraft/accounts.json": { accounts }, "extensions/use.js": use };
    const pi = await startTerminal({ agentFiles, columns: 120, ready });
    pi.type("/use anthropic@plan");
    await pi.shows(/\(sub\).*anthropic@plan/);
    pi.type("/use anthropic@key");
    await pi.shows("(anthropic@key)");
    expect(pi.screen()).not.toContain("(sub)");
  });

  test("a reopened session shows its unfinished goal and how to continue it", async () => {
    const first = await startTerminal({ script: [hang], ready });
    first.type("/goal Fix cart rounding");
    await first.requested(1);
    await first.shows("▶ goal");
    first.close();
    const pi = await startTerminal({ cli: first.cli, args: ["--continue"], rows: 50, ready });
    await pi.shows(/Unfinished goal +Fix cart rounding\n.*Pi exited.*\n +\/goal resume to continue/);
    await pi.shows("‖ goal paused");
  });
});
