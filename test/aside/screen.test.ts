import { initTheme } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { initialWorld } from "../../machines/world.ts";
import { ChatScreen } from "../../ui/aside/chat-screen.ts";
import { renderQueue } from "../../ui/aside/queue.ts";
import { innerWidth, renderPanel } from "../../ui/components/panel.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";

initTheme("dark", false);
const theme = loadTheme();
const keys = { promote: "ctrl+r", reviewStart: "home", reviewEnd: "end", reviewConfirm: "enter" };
const exchange = { id: "btw-1", question: awkward, answer: `${awkward}\n\n- ${awkward}\n\nFINIS` };

function open({ review = undefined, pending = null, draft = "", problem = "" }) {
  const promoted = [];
  let top = 0;
  const host = { tui: { requestRender() {}, terminal: { rows: 24 } }, theme, scrollTo: (line) => (top = line) };
  const chat = { name: "btw", pending, thread: { exchanges: [exchange], draft, problem, cost: 0.02 } };
  const world = initialWorld();
  const promote = ({ id }) => promoted.push(id) && "Promoted.";
  const screen = new ChatScreen(host, chat, { keys, review, world: () => world, promote });
  const render = (width, height) => {
    const panel = screen.panel(innerWidth(width), height);
    return renderPanel(panel, width, height, theme, top).lines;
  };
  return { screen, render, promoted };
}

const heights = [10, 24];

test("the chat fits every size, and keeps its keys", () => {
  sweep(open({ draft: awkward, problem: awkward }).render, { heights, keeps: ["/btw", "ctrl+r", "esc"] });
});

test("a long question that failed does not hide the reason", () => {
  const { render } = open({ draft: awkward.repeat(5), problem: "Bad key." });
  sweep(render, { heights: [10], keeps: ["Bad key."] });
});

test("an answer under way fits every size", () => {
  sweep(open({ pending: exchange }).render, { heights, keeps: ["FINIS", "ctrl+c"] });
});

test("the review and the queue fit every size", () => {
  sweep(open({ review: exchange }).render, { heights, keeps: ["esc"] });
  sweep((width) => renderQueue([awkward, awkward], true, width, theme), { keeps: [/2 .*waiting/] });
});

test.each([
  [20, 10],
  [37, 11],
  [80, 14],
  [200, 50],
])("at %i×%i Enter sends from the very frame that shows the last line, and not before", (width, height) => {
  const { screen, render, promoted } = open({ review: exchange });
  screen.handleInput("\r");
  while (!render(width, height).join().includes("FINIS")) {
    screen.handleInput("\r");
    expect(promoted).toEqual([]);
    screen.handleInput("\x1b[B");
  }
  expect(promoted).toEqual([]);
  screen.handleInput("\r");
  expect(promoted).toEqual(["btw-1"]);
});
