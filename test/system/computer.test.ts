import { once } from "node:events";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { call, hang, say, together } from "../../scripts/scripted/script.ts";
import { spawnWindow, startDesktop } from "../../scripts/scripted/services.ts";
import { startCli } from "../support/cli.ts";
import { startTerminal } from "../support/terminal.ts";
import { userOf } from "./support/user.ts";

let desktop: Awaited<ReturnType<typeof startDesktop>>;
beforeAll(async () => {
  desktop = await startDesktop();
});
afterAll(() => desktop.stop());

const [RUN, DELETE, LOCKED, QUIT, REMEMBER, CITY, STREET] = [1, 2, 4, 5, 6, 7, 8];

async function openWindow(name) {
  const child = spawnWindow(desktop, name);
  const exited = once(child, "exit");
  onTestFinished(() => {
    child.kill();
    return exited;
  });
  const log = [];
  createInterface({ input: child.stdout }).on("line", (line) => log.push(line));
  await expect.poll(() => log).toContain("ready");
  log.length = 0;
  return {
    pid: child.pid,
    /** What has been done to the window. */
    log,
    async change(python) {
      child.stdin.write(`${python}\n`);
      await expect.poll(() => log.at(-1)).toBe("changed");
      log.pop();
    },
  };
}

async function start(options = {}) {
  const window = await openWindow("Form");
  const pi = await startCli({ env: desktop.env, ...options });
  const user = userOf(pi.rpc());
  await expect.poll(() => user.command("/computer apps")).toContain(`"Form" · pid ${window.pid}`);
  return { window, pi, user, seen: await user.command("/computer observe form") };
}

test("an observation numbers the visible controls, and shows no password", async () => {
  const { seen } = await start();
  expect(seen.split("\n").slice(1)).toEqual([
    '     window "Form window"',
    '     static text "Waiting"',
    '  1  button "Run"',
    '  2  button "Delete" (ambiguous)',
    '  3  button "Delete" (ambiguous)',
    '  4  button "Locked" (disabled)',
    '  5  button "Quit"',
    '  6  check box "Remember" (unchecked)',
    '  7  text field "City"',
    '  8  text field "Street"',
    '  9  text field "Password" = "●●●●●●●"',
  ]);
});

test("a confirmed click or text reaches the window, and the result is observed", async () => {
  const { window, user } = await start();
  expect(await user.command(`/computer click ${RUN}`, true)).toContain('static text "Completed"');
  expect(await user.command(`/computer click ${REMEMBER}`, true)).toContain('"Remember" (checked)');
  expect(await user.command(`/computer type ${CITY} Zürich  東京`, true)).toContain('"City" = "Zürich  東京"');
  expect(user.dialogs().at(-1).message).toBe('Type "Zürich  東京" into text field "City" of "Form"?');
  expect(await user.command(`/computer click ${QUIT}`, true)).toMatch(/^Done: Click button "Quit"/);
  await expect.poll(() => window.log).toEqual(["clicked Run", "City holds Zürich  東京", "clicked Quit"]);
});

test("an app that is slow to show an action's result is waited for", async () => {
  const { window, user } = await start();
  await window.change('button("Later", lambda: GLib.timeout_add(700, status.set_text, "Saved"))');
  await user.command("/computer observe Form");
  expect(await user.command("/computer click 10", true)).toContain('static text "Saved"');
});

test("a switch, a toggle button and a button named only by its tooltip can be clicked", async () => {
  const { window, user } = await start();
  await window.change(
    'button("").set_tooltip_text("Reload"); box.add(Gtk.ToggleButton(label="Bold")); box.add(Gtk.Switch()); box.show_all()',
  );
  expect(await user.command("/computer observe Form")).toMatch(/11 {2}button "Reload"\n 12 {2}switch "Bold"/);
  await user.command("/computer click 11", true);
  await expect.poll(() => window.log).toEqual(["clicked "]);
  expect(await user.command("/computer click 12", true)).toContain('12  switch "Bold" (checked)');
  expect(await user.command("/computer click 13", true)).toContain("13  switch (checked)");
});

test("nothing is done that is declined, ambiguous, disabled or impossible", async () => {
  const { window, user } = await start();
  expect(await user.command(`/computer click ${RUN}`, false)).toContain("Not confirmed");
  expect(await user.command(`/computer click ${DELETE}`)).toContain("ambiguous: 2 controls");
  expect(await user.command(`/computer click ${LOCKED}`)).toContain("is disabled");
  expect(await user.command("/computer click 10")).toContain("no control 10");
  expect(await user.command(`/computer type ${RUN} x`)).toContain("does not take text");
  expect(await user.command(`/computer type ${CITY} ${"x".repeat(1001)}`)).toContain("at most 1000");
  expect(await user.command("/computer key Launch")).toContain("is not a key");
  expect(window.log).toEqual([]);
});

test.each([
  ["a control appears", 'button("Buy")'],
  ["only its text changes", 'status.set_text("Run deletes everything")'],
])("an action fails if, while the question is open, %s", async (_title, python) => {
  const { window, user } = await start();
  const slowly = () => window.change(python).then(() => true);
  expect(await user.command(`/computer click ${RUN}`, slowly)).toContain("has changed");
  expect(window.log).toEqual([]);
  await user.command("/computer observe Form");
  expect(await user.command(`/computer click ${RUN}`, true)).toContain("Completed");
});

test("a key goes to the confirmed control, although another app has the keyboard", async () => {
  const { window, user } = await start();
  const other = await openWindow("Other");
  const focusOther = async () => {
    await other.change("password.grab_focus(); window.get_window().focus(0)");
    await expect
      .poll(async () => {
        await other.change("say(str(window.is_active()))");
        return other.log.pop();
      })
      .toBe("True");
    return true;
  };
  await user.command(`/computer type ${STREET} Main`, true);
  await user.command("/computer key enter", focusOther);
  await user.command(`/computer key shift+a ${CITY}`, focusOther);
  await expect.poll(() => window.log).toEqual(["Street holds Main", "entered Street", "City holds A"]);
  expect(other.log).toEqual([]);
});

test("no key is sent when the target cannot get the keyboard", async () => {
  const { window, user } = await start();
  // With no window manager, nothing can raise a window.
  expect(await user.command("/computer key Enter", true)).toContain("no key was sent");
  expect(window.log).toEqual([]);
});

test("two apps of one name are told apart by process id only", async () => {
  const { window, user } = await start();
  const twin = await openWindow("Form");
  await expect.poll(() => user.command("/computer observe Form")).toContain("ambiguous");
  await user.command(`/computer observe ${twin.pid}`);
  await user.command(`/computer click ${RUN}`, true);
  await expect.poll(() => [window.log, twin.log]).toEqual([[], ["clicked Run"]]);
});

test("without dialogs an app can be observed, but not operated", async () => {
  const { window, pi } = await start();
  const { stdout, stderr, code } = await pi.run("-p", "/computer observe Form", `/computer click ${RUN}`);
  expect(stdout).toContain('button "Run"');
  expect([code, stderr, window.log]).toEqual([1, expect.stringContaining("confirmation"), []]);
});

const observe = call("computer", { action: "observe", app: "Form" });
const click = ({ last }, element) =>
  call("computer", { action: "click", element, digest: /digest (\w+)/.exec(last)[1] });

test("the model reads an app only with leave, and acts only on what it last saw", async () => {
  const script = [observe, observe, (request) => together(click(request, RUN), click(request, QUIT)), say("Done.")];
  const { window, pi, user } = await start({ settings: { computer: { tool: true } }, script });
  await user.prompt("Press Run", false, true, true);
  expect(pi.requests[1].last).toContain("Not confirmed");
  expect(pi.requests[1].body).not.toContain("Waiting");
  const [first, second] = pi.requests[3].messages.slice(-2);
  expect(first.text).toMatch(/^<screen>.*Completed/s);
  expect(second.text).toContain("not the latest observation");
  await expect.poll(() => window.log).toEqual(["clicked Run"]);
});

test("a model's 0 for a key's element means the control last used", async () => {
  const act = (args) => (request) => call("computer", { ...click(request, CITY).calls[0].args, ...args });
  const script = [observe, act({ action: "type", text: "Rome" }), act({ action: "key", key: "Enter", element: 0 })];
  const { window, user } = await start({ settings: { computer: { tool: true } }, script: [...script, say("Done.")] });
  await user.prompt("Enter Rome", true, true, true);
  await expect.poll(() => window.log).toEqual(["City holds Rome", "entered City"]);
});

test("a key is not sent after a stop, when a frozen app wakes", async () => {
  const enter = (request) => call("computer", { ...click(request, STREET).calls[0].args, action: "key", key: "Enter" });
  const { window, user } = await start({ settings: { computer: { tool: true } }, script: [observe, enter] });
  await window.change('street.connect("focus-in-event", freeze)');
  const run = user.prompt("Press Enter", true, true);
  await expect.poll(() => window.log).toEqual(["frozen"]);
  user.write({ type: "abort" });
  await user.send({ type: "get_state" });
  // The first byte wakes it.
  await window.change("\npass");
  await run;
  await user.command("/computer observe Form");
  await user.command(`/computer key a ${CITY}`, true);
  await expect.poll(() => window.log).toEqual(["frozen", "City holds a"]);
});

test("a goal needs the user while the model's question is open", async () => {
  const { user } = await start({ settings: { computer: { tool: true } }, script: [observe, hang] });
  let state: string;
  await user.command("/goal Read the form", async () => {
    state = (await user.status()).goal.state;
    return true;
  });
  expect(state).toBe("needs-you");
  await expect.poll(async () => (await user.status()).goal.state).toBe("running");
});

test("in the terminal, an action is confirmed by its role and name", async () => {
  const { window, pi: cli } = await start();
  const pi = await startTerminal({ cli });
  pi.type("/computer observe Form");
  await pi.shows('1  button "Run"');
  pi.type(`/computer click ${RUN}`);
  await pi.shows('Click button "Run" of "Form"?');
  pi.press("Enter");
  await pi.shows('"Completed"');
  await expect.poll(() => window.log).toEqual(["clicked Run"]);
});
