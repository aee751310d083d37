import { stripVTControlCharacters } from "node:util";
import { initTheme } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { call, say } from "../../scripts/scripted/script.ts";
import { innerWidth, renderPanel } from "../../ui/components/panel.ts";
import { readQuestion } from "../../ui/question/question.ts";
import { QuestionScreen } from "../../ui/question/screen.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";

initTheme("dark", false);
const theme = loadTheme();
const [UP, DOWN, PAGE_DOWN, ENTER, ESC, BACKSPACE] = ["\x1b[A", "\x1b[B", "\x1b[6~", "\r", "\x1b", "\x7f"];
const paste = (text) => `\x1b[200~${text}\x1b[201~`;
const options = [{ label: "Half up", description: "As at School" }, { label: "Half even" }, { label: "Down" }];
const multiple = { mode: "multiple" };

function open(args = {}) {
  const results = [];
  const tui = { terminal: { rows: 24 }, requestRender() {} };
  const host = { tui, theme, close: (result) => results.push(result), scrollTo() {}, scrollPages() {} };
  const screen = new QuestionScreen(host, readQuestion({ question: "Round how?", options, ...args }), []);
  const draw = (width, height) => renderPanel(screen.panel(innerWidth(width)), width, height, theme).lines;
  const press = (...keys) => {
    for (const key of keys) screen.handleInput(key);
  };
  return { results, draw, press, text: () => stripVTControlCharacters(draw(80, 24).join("\n")) };
}

test.each([
  ["the cursor does not wrap upwards", {}, [UP, ENTER], { chosen: [0] }],
  ["or downwards", {}, [PAGE_DOWN, DOWN, UP, ENTER], { chosen: [2] }],
  ["a digit sends that visible row", {}, [..."dow", "1"], { chosen: [2] }],
  [
    "a digit that continues a match is filter text",
    { options: [{ label: "Node 20" }, { label: "Node 22" }] },
    [..."node 20", ENTER],
    { chosen: [0] },
  ],
  ["space is filter text", {}, [..."f e", ENTER], { chosen: [1] }],
  ["the filter reads descriptions in any case", {}, [DOWN, ..."sCHOOLx", BACKSPACE, ENTER], { chosen: [0] }],
  ["Esc clears the filter before it cancels", {}, [..."dow", ESC, ENTER], { chosen: [0] }],
  ["Esc leaves the editor before it cancels", {}, ["4", "a", ESC, ESC], undefined],
  [
    "typing that matches nothing becomes the answer",
    {},
    [..."to 1 place", ENTER, ENTER],
    { chosen: [], custom: "to 1 place" },
  ],
  ["a blank answer is not sent", {}, ["4", ENTER, "a", ENTER], { chosen: [], custom: "a" }],
  ["space and digits toggle", multiple, [" ", "3", "2", "2", ENTER], { chosen: [0, 2] }],
  ["Enter waits for the minimum", { ...multiple, minSelections: 2 }, ["1", ENTER, "2", ENTER], { chosen: [0, 1] }],
  ["the maximum refuses more", { ...multiple, maxSelections: 1 }, ["1", "2", ENTER], { chosen: [0] }],
  ["ticks outlast a filter", multiple, ["1", "/", ..."dow", ENTER, " ", ENTER], { chosen: [0, 2] }],
  ["a custom answer joins the ticks", multiple, ["2", "4", "a", ENTER, ENTER], { chosen: [1], custom: "a" }],
  ["space removes it", multiple, ["2", "4", "a", ENTER, PAGE_DOWN, " ", UP, ENTER], { chosen: [1] }],
])("%s", (_rule, args, keys, answer) => {
  const question = open(args);
  question.press(...keys);
  expect(question.results).toEqual([answer]);
});

test("an answer that is too long is refused and stays in the editor", () => {
  const question = open();
  question.press("4", paste("x".repeat(4001)), ENTER);
  expect(question.text()).toContain("the limit is 4000");
  question.press(BACKSPACE, ENTER);
  expect(question.results).toEqual([{ chosen: [], custom: "x".repeat(4000) }]);
});

test("a filter that is too long is refused", () => {
  const question = open();
  question.press(paste("x".repeat(4001)));
  expect(question.text()).toMatch(/Half even.*at most 4000/s);
});

test.each([{}, multiple])("the current row and every key stay on screen at any size in %j", (args) => {
  const option = {
    label: awkward.slice(0, 150),
    description: awkward,
    preview: `# ${awkward}\n\n\`\`\`\n${awkward}\n\`\`\``,
  };
  const question = open({ question: awkward, options: Array(9).fill(option), ...args });
  question.press(PAGE_DOWN);
  const keys = args.mode ? ["space", "enter", "/", "esc"] : ["enter", "esc"];
  sweep(question.draw, { heights: [10, 24], keeps: ["修复", "→ 6", ...keys] });
  question.press(PAGE_DOWN, ENTER, paste(awkward));
  sweep(question.draw, { heights: [10], keeps: ["修复", "enter", "esc"] });
});

test.runIf(hasTmux).each(["fullscreen", "regular"])(
  "in the %s TUI a long preview scrolls, and nothing is lost at 20×10",
  async (tuiMode) => {
    const preview = Array.from({ length: 60 }, (_, at) => `- step ${at}`).join("\n");
    const ask = call("question", { question: "Round how?", options: [{ label: "Up", preview }, { label: "Even" }] });
    const pi = await startTerminal({ piSettings: { tuiMode }, script: [ask, ask, say("Thanks.")] });
    pi.type("Fix rounding");
    await pi.shows(/─ Question.*step 0.*→ 1 Up.*esc.*scripted-model/s);
    pi.press("Right");
    await pi.shows("step 20");
    pi.resize(20, 10);
    await pi.shows(/─ Question.*→ 1 Up.*enter.*esc/s);
    pi.press("3");
    pi.type("合計 only");
    await pi.requested(2);
    pi.resize(80, 24);
    await pi.shows("→ 1 Up");
    // The earlier answer is in the editor's history.
    pi.press("3", "Up", "Enter");
    await pi.shows("Thanks.");
    expect(pi.requests.slice(1).map(({ last }) => last)).toEqual(Array(2).fill(expect.stringContaining("合計 only")));
  },
);
