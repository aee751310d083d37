import { expect, test } from "vitest";
import { createRegistry } from "../../effects/pi/registry.ts";
import { frontend } from "../../ui/frontend.ts";
import { startHost } from "../support/host.ts";

async function offered(pi, line) {
  const [, name, typed] = /^\/(\S+) (.*)$/.exec(line);
  const items = await pi.session.extensionRunner.getCommand(name).getArgumentCompletions(typed);
  return items?.map(({ value }) => value) ?? [];
}

const withWords = (command) =>
  startHost({ extensions: [(pi) => createRegistry(pi, frontend).command("probe", command)] });

test("every command that takes an argument offers some, and none of our internal ones", async () => {
  const pi = await startHost();
  const silent = [];
  for (const { name } of pi.session.extensionRunner.getRegisteredCommands()) {
    if ((await offered(pi, `/${name} `)).length === 0) silent.push(name);
  }
  expect(silent.sort()).toEqual(["clear", "exit"]);
  expect(await offered(pi, "/statecraft --")).toEqual([]);
  expect(await offered(pi, "/statecraft system-prompt ")).toEqual(["system-prompt init"]);
});

test.each([
  ["", ["use", "--turns"]],
  [" U", [" use"]],
  ["use", []],
  ["use ", ["use work", "use home"]],
  ["USE  w", ["USE  work"]],
  ["use work", []],
  ["Fix the Cart --t", ["Fix the Cart --turns"]],
  ["Fix the Cart --turns", []],
  ["Fix the u", []],
  ["Fix the ", []],
])("%j completes to %j", async (typed, values) => {
  const words = { use: "Use", "use work": "Work", "use home": "Home", "--turns": "Limit" };
  expect(await offered(await withWords({ description: "Probe", words }), `/probe ${typed}`)).toEqual(values);
});

test("words that cannot be read complete to nothing", async () => {
  const pi = await withWords({
    description: "Probe",
    get words() {
      throw new Error("Damaged.");
    },
  });
  expect(await offered(pi, "/probe ")).toEqual([]);
});
