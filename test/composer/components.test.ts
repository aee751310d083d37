import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { getSelectListTheme, initTheme } from "@earendil-works/pi-coding-agent";
import {
  CombinedAutocompleteProvider,
  getKeybindings,
  setCapabilities,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { PNG } from "pngjs";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { SettingsStore } from "../../persistence/settings/store.ts";
import { createSandbox } from "../../scripts/scripted/sandbox.ts";
import { settingsScreen } from "../../ui/commands/settings-screen.ts";
import { innerWidth, renderPanel } from "../../ui/components/panel.ts";
import { Composer } from "../../ui/composer/editor.ts";
import { readImages } from "../../ui/composer/images.ts";
import { pixelsOf } from "../../ui/composer/pixels.ts";
import { imagePreview } from "../../ui/composer/preview.ts";
import { oneLine, plain } from "../../ui/text.ts";
import { awkward, loadTheme, sweep } from "../support/sweep.ts";
import { png } from "./png.ts";

initTheme("dark", false);
const theme = loadTheme();
const tui = { terminal: { rows: 40 }, requestRender() {} };
const image = (bytes, path = "/a.png") => ({
  path,
  mimeType: "image/png",
  data: bytes.toString("base64"),
  widthPx: 400,
  heightPx: 200,
});
function sandbox(options) {
  const made = createSandbox(options);
  onTestFinished(made.remove);
  return made;
}
beforeEach(() => {
  tui.terminal.rows = 40;
  setCapabilities({ images: null, trueColor: true, hyperlinks: false });
});

test("a panel keeps every key, the current choice and some of its body at any size", () => {
  const hints = ["enter answer", "v check now", "e edit", "h handoff", "x clear", "esc close"].map((hint) => [
    hint.split(" ")[0],
    hint.replace(/\S+ /, ""),
  ]);
  const pinned = Array.from({ length: 12 }, (_, at) => `choice${at} ${oneLine(awkward)}`);
  sweep(
    (width, height) => {
      const body = ["begins", ...wrapTextWithAnsi(plain(awkward), innerWidth(width))];
      const panel = { title: oneLine(awkward), note: "a note", body, pinned, pinnedCursor: 7, hints, scrollKeys: "↑↓" };
      return renderPanel(panel, width, height, theme).lines;
    },
    { heights: [10, 16, 50], keeps: ["begins", "choice7", /enter.* v .*e .*h .*x.*esc/s] },
  );
});

test("a panel scrolls no further than its body's end, and says where it is", () => {
  const body = Array.from({ length: 33 }, (_, at) => `line ${at + 1}`);
  const { lines } = renderPanel({ title: "Plan", body, hints: [["esc", "close"]] }, 60, 10, theme, 500);
  expect(stripVTControlCharacters(lines.join("\n"))).toMatch(/27-33 of 33 ─\n line 27\n.*line 33\n─+\n esc close$/s);
});

test("the settings screen shows the current value and its keys at any size", () => {
  const { agentDir } = sandbox({ settings: { plan: { allowTools: [awkward] }, handoffMaxTokens: awkward } });
  const screen = settingsScreen({ tui, theme, close() {} }, new SettingsStore(agentDir), async () => {});
  const draw = (width, height) => renderPanel(screen.panel(innerWidth(width)), width, height, theme).lines;
  sweep(draw, { heights: [10, 24], keeps: [/→ goal.* off/, "enter", "esc"] });
  for (const key of "allowTools") screen.handleInput(key);
  screen.handleInput("\r");
  sweep(draw, { heights: [10, 24], keeps: ["enter", "esc"] });
});

test("highlighting changes no text, wherever the cursor is and however the command wraps", async () => {
  const name = "skill:a-rather-long-name";
  const setup = {
    memory: { history: [], images: new Map() },
    accent: (text) => `\x1b[35m${text}\x1b[39m`,
    runsCode: () => false,
    expandingRepeats: (_editor, paste) => paste(),
  };
  const editor = new Composer(
    tui,
    { borderColor: (text) => text, selectList: getSelectListTheme() },
    getKeybindings(),
    setup,
  );
  editor.focused = true;
  editor.setText(`/${name} 合計 🛒`);
  for (let step = 0; step < 9; step++) editor.handleInput("\x1b[D");
  const before = editor.render(20);
  editor.setAutocompleteProvider(new CombinedAutocompleteProvider([{ name }], "/"));
  await expect.poll(() => editor.render(20).join("").split("[35m").length - 1).toBe(name.length + 1);
  expect(editor.render(20).map((line) => line.replaceAll("\x1b[35m", "").replaceAll("\x1b[39m", ""))).toEqual(before);
  editor.handleInput(`\x1b[200~ ${awkward.slice(0, 120)}\x1b[201~`);
  sweep((width) => editor.render(width), { keeps: ["🛒"] });
});

test("a thumbnail has the image's own colours", async () => {
  const bytes = png(256, 256, (x, y) => [x, y, x < 128 === y < 128 ? 255 : 0]);
  const { width, height, rgba } = await pixelsOf(image(bytes), 48, 16);
  expect([width, height]).toEqual([16, 16]);
  for (const [x, y, blue] of [
    [2, 2, 255],
    [13, 3, 0],
    [3, 12, 0],
    [13, 13, 255],
  ]) {
    const pixel = [...rgba.subarray((y * 16 + x) * 4, (y * 16 + x) * 4 + 4)];
    expect(pixel).toEqual([x * 16 + 8, y * 16 + 8, blue, 255].map((value) => expect.closeTo(value, -1)));
  }
});

test("an image too small to be scaled has a thumbnail too, whatever its colour type", async () => {
  const grey = PNG.sync.write({ width: 1, height: 1, data: Buffer.from([90, 90, 90, 255]) }, { colorType: 0 });
  expect([...(await pixelsOf(image(grey), 48, 16)).rgba]).toEqual([90, 90, 90, 255]);
});

const previewOf = (images, modelSees = true) =>
  imagePreview(tui, theme, { images: () => images, showsPictures: () => true, modelSeesImages: () => modelSees });

test("the preview is bounded however many images there are", async () => {
  const picture = image(png(400, 200), `/${awkward}.png`);
  const preview = previewOf(Array.from({ length: 9 }, (_, at) => [`[image${at + 1}]`, picture]));
  await expect.poll(() => preview.render(80).join("")).toContain("▀");
  sweep((width, _height) => preview.render(width), { heights: [11], keeps: ["+6", "[image9]"] });
  tui.terminal.rows = 10;
  sweep((width, _height) => preview.render(width), { heights: [1], keeps: ["+8 [image9]"] });
});

test("a terminal that shows images gets the image itself, and a blind model is pointed out", () => {
  setCapabilities({ images: "kitty", trueColor: true, hyperlinks: false });
  const lines = previewOf([["[image1]", image(png(400, 200))]], false).render(80);
  expect(lines[0]).toContain("\x1b_G");
  expect(lines.length).toBeLessThanOrEqual(10);
  expect(lines.at(-1)).toContain("cannot see images");
});

test("only a paste of nothing but full paths to real images is taken for images", () => {
  const { cwd } = sandbox({ files: { "a b.PNG": png(2, 2), "c.png": png(2, 2), "folder.png/x": "" } });
  const [spaced, simple] = [join(cwd, "a b.PNG"), join(cwd, "c.png")];
  const pathsIn = (text) => readImages(text).map(({ path }) => path);
  for (const text of [`${spaced}\r\n${simple}\n`, `"${spaced}" ${simple}`, `file://${encodeURI(spaced)} ${simple}`]) {
    expect(pathsIn(text)).toEqual([spaced, simple]);
  }
  for (const text of [`see ${simple}`, "c.png", `${cwd}/gone.png`, `${cwd}/folder.png`, ""])
    expect(pathsIn(text)).toEqual([]);
});

test("several Mac screenshots may be dropped at once", () => {
  const name = "Screenshot 9.41\u202fAM.png";
  const path = join(sandbox({ files: { [name]: png(2, 2) } }).cwd, name).replaceAll(" ", "\\ ");
  expect(readImages(`${path} ${path} `)).toHaveLength(2);
});
