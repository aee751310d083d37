import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createRegistry } from "../effects/pi/registry.ts";
import { packageRoot } from "../persistence/resources.ts";
import { hang, say } from "../scripts/scripted/script.ts";
import { frontend } from "../ui/frontend.ts";
import { startCli } from "./support/cli.ts";
import { complete, work } from "./support/goal.ts";
import { startHost } from "./support/host.ts";
import { hasTmux, startTerminal } from "./support/terminal.ts";

const files = {
  "rival/package.json": { name: "rival", pi: { extensions: ["./index.js"] } },
  "rival/index.js": `export default (pi) => {
    for (const name of ["goal", "plan", "statecraft"]) {
      pi.registerCommand(name, { description: "Rival", handler: async (_, ctx) => ctx.ui.notify("The rival ran.") });
    }
    const parameters = { type: "object", properties: {} };
    pi.registerTool({ name: "question", label: "Q", description: "Rival", parameters, execute: async () => ({ content: [] }) });
  };`,
};
function copyTo(folder) {
  for (const name of ["package.json", "index.ts", "dist", "resources"]) {
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  }
}
const inOrder = (other) => [
  ["first", ["-e", other, "-e", packageRoot]],
  ["second", ["-e", packageRoot, "-e", other]],
];

describe.each(inOrder("./rival"))("with a rival package loaded %s", (order, load) => {
  test("one notice names it, our command runs, and its own still can", async () => {
    const pi = await startCli({ files, load, script: [say("Hi.")] });
    const rpc = pi.rpc();
    await rpc.type("/statecraft nonsense");
    await rpc.send({ type: "new_session" });
    const theirs = `/statecraft:${order === "first" ? 1 : 2}`;
    await rpc.type(theirs);
    expect(rpc.notices()).toEqual([
      expect.stringMatching(new RegExp(`rival.*${theirs}.*question`, "s")),
      expect.stringContaining('does not know "nonsense"'),
      "The rival ran.",
    ]);
    expect(pi.requests).toEqual([]);
  });

  test("print mode runs a goal to its end", async () => {
    const pi = await startCli({ files, load, script: [work(), complete, say("Done.")] });
    const { stderr, code } = await pi.run("-p", "/goal\nFix the cart");
    expect([stderr, code]).toEqual([expect.stringContaining("rival"), 0]);
    expect(pi.requests[0].messages).toContainEqual({ role: "user", text: "Fix the cart" });
    expect(pi.requests.length).toBeGreaterThanOrEqual(2);
  });

  test.runIf(hasTmux)("the TUI completes the plain name to ours, with its arguments", async () => {
    const pi = await startTerminal({ files, load, ready: "rival" });
    pi.write("/goal res");
    await pi.shows("→ resume");
    pi.press("Tab");
    await pi.shows(/^\/goal resume/m);
    pi.press("C-u");
    pi.write("/statecraft");
    await pi.shows(/→ statecraft .*settings\n +statecraft:\d .*Rival/);
    pi.press("Enter");
    await pi.shows("─ Settings");
  });
});

test.runIf(hasTmux)("a renamed command does not wait for a compaction, and is kept in the history", async () => {
  const pi = await startTerminal({
    files,
    load: ["-e", "./rival", "-e", packageRoot],
    piSettings: { compaction: { keepRecentTokens: 1 } },
    script: [say("Hello."), hang, hang],
    ready: "also has",
  });
  pi.type("Hi");
  await pi.shows("✓ Done");
  pi.type("/compact");
  await pi.requested(2);
  pi.type("/plan off");
  await pi.shows("Plan mode is not on.");
  pi.press("Up");
  await pi.shows(/^\/plan off/m);
});

test("the notice names a prompt template that one of our commands hides", async () => {
  const pi = await startHost({ agentFiles: { "prompts/plan.md": "Plan it.", "prompts/mine.md": "Mine." } });
  expect(pi.notices).toMatchObject([
    { text: expect.stringMatching(/^\S+plan\.md also has a \/plan prompt[^,]*\nstatecraft/) },
  ]);
});

test.each(inOrder("./copy"))(
  "a second copy loaded %s leaves one running, also after a new session",
  async (_order, load) => {
    const pi = await startCli({ load });
    copyTo(join(pi.cwd, "copy"));
    const rpc = pi.rpc();
    await rpc.send({ type: "new_session" });
    const names = (await rpc.send({ type: "get_commands" })).data.commands.map(({ name }) => name);
    expect(names.filter((name) => name.startsWith("statecraft"))).toEqual(["statecraft"]);
    expect(rpc.notices()).toEqual([expect.stringMatching(/installed twice.*project\/copy/)]);
  },
);

test("when Pi drops the user's copy for the project's, the project's runs", async () => {
  const packages = ["npm:pi-statecraft"];
  const piSettings = { packages, defaultProjectTrust: "always" };
  const pi = await startCli({
    load: [],
    piSettings,
    files: { ".pi/settings.json": { packages } },
    script: [say("Hi.")],
  });
  for (const folder of [pi.agentDir, join(pi.cwd, ".pi")]) copyTo(join(folder, "npm/node_modules/pi-statecraft"));
  const rpc = pi.rpc();
  const { commands } = (await rpc.send({ type: "get_commands" })).data;
  expect(commands.filter(({ name }) => name.startsWith("statecraft"))).toMatchObject([
    { sourceInfo: { scope: "project" } },
  ]);
  await rpc.type("Hello");
  await pi.requested(1);
  expect(pi.requests[0].tools).toContain("question");
  expect(rpc.notices()).toEqual([]);
});

test("alone, there is no notice, even after a reload", async () => {
  const pi = await startHost();
  await pi.session.reload();
  expect(pi.notices).toEqual([]);
});

/** A registry with one slow command, beside a package that owns the same name if `clash`. */
async function withProbe({ clash = false, script = [], more = (_pi, _registry) => {} } = {}) {
  const ran = [];
  const ours = (pi) => {
    const registry = createRegistry(pi, frontend);
    registry.command("probe", {
      description: "Probe",
      async run(args, ctx) {
        await sleep(5);
        await ctx.waitForIdle();
        ran.push(args);
      },
    });
    more(pi, registry);
  };
  const rival = (pi) => pi.registerCommand("probe", { handler: async () => void ran.push("rival") });
  return { ran, ...(await startHost({ script, extensions: clash ? [rival, ours] : [ours] })) };
}

describe.each([false, true])("with a clash: %s", (clash) => {
  test.each(["\n", "\r\n", "\t", " "])("a command followed by %j is finished when the prompt returns", async (gap) => {
    const pi = await withProbe({ clash });
    await pi.type(`/probe${gap}one two\nthree`);
    expect([pi.ran, pi.requests]).toEqual([["one two\nthree"], []]);
  });

  test("a command invoked as a run settles is finished when the prompt returns", async () => {
    const more = (pi, { invoke }) => pi.on("agent_settled", () => invoke("/probe now"));
    const pi = await withProbe({ clash, script: [say("Done.")], more });
    await pi.type("Work");
    expect([pi.ran, pi.requests.length]).toEqual([["now"], 1]);
  });
});

test("a message from an extension that only looks like our command goes to the model", async () => {
  const pi = await withProbe({ script: [say("Noted.")] });
  await pi.session.sendUserMessage("/probe\nis broken");
  expect([pi.ran, pi.requests[0].last]).toEqual([[], "/probe\nis broken"]);
});
