import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { savedSession } from "../../scripts/inspect/saved.ts";
import { tireless } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { paused, runInspect, sessionFile, spent, started } from "./support.ts";

const stepsOf = (path) => savedSession(path).timeline.steps;
const eventsOf = (path) => stepsOf(path).map(({ event }) => event.type);
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));

test("a real session's file says why its goal stopped, and is left as it was", async () => {
  const host = await startHost();
  host.script.otherwise = tireless;
  await host.run("/goal --turns 2 Fix the cart");
  await expect.poll(async () => (await host.status()).goal.state).toBe("paused");
  const path = host.session.sessionFile;
  await host.close();
  const before = readFileSync(path, "utf8");
  expect(stepsOf(path).flatMap(({ headline }) => headline?.text ?? [])).toEqual([
    "No goal",
    "Goal running",
    "Goal paused: turn limit reached (2/2)",
  ]);
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("a step holds only what changed, so a long objective is sent once", () => {
  expect(stepsOf(sessionFile([started, spent(5)])).at(-1).set).toEqual({ "goal.used.tokens": 5 });
});

test("a byte-order mark, CRLF, and a last line cut by a crash change nothing", () => {
  const path = sessionFile([started, spent(5), paused]);
  const clean = stepsOf(path);
  rewrite(path, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}{"type":"cus`);
  expect(stepsOf(path)).toEqual(clean);
});

test("an abandoned branch is left out", () => {
  const path = sessionFile([started, paused, spent(5)]);
  rewrite(path, (text) => text.replace('"parentId":"e1"', '"parentId":"e0"'));
  expect(eventsOf(path)).toEqual(["session.began", "goal.start", "usage.spent"]);
});

test("a corrupt line does not hide what came before it", () => {
  const path = sessionFile([started, spent(5), paused]);
  rewrite(path, (text) => text.replace('"id":"e1"', "garbage"));
  expect(eventsOf(path)).toEqual(["session.began", "goal.start", "goal.pause"]);
});

test("an unreadable entry is shown as such, and nothing is built on it until a whole record", () => {
  const path = sessionFile([started, { ...spent(5), v: 3 }, paused, started]);
  expect(eventsOf(path)).toEqual(["session.began", "goal.start", "entry.unreadable", "goal.start"]);
  expect(stepsOf(path).map(({ headline }) => headline?.text)).toEqual([
    "No goal",
    "Goal running",
    expect.stringContaining("by a newer version"),
    "Goal running",
  ]);
});

test("a missing file, or one that is no session, is refused by name", async () => {
  expect(() => savedSession("absent.jsonl")).toThrow("absent.jsonl cannot be read");
  const { code, output } = await runInspect("package.json");
  expect([code, output]).toEqual([1, expect.stringContaining("package.json is not a Pi session file")]);
});
