import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { png } from "./png.ts";

const lines = (word, count = 30) => Array.from({ length: count }, (_, at) => `${word} ${at} 合計 🛒`).join("\n");
const shot = png(120, 60);
const imagesSent = (request) =>
  [request.http.payload.messages.at(-1).content].flat().flatMap((part) => part.image_url?.url ?? []);
const draftRow = (pi, text) =>
  pi
    .screen({ colours: true })
    .split("\n")
    .findLast((line) => line.includes(text));

// `resources_discover` comes after our editor is in place when this is loaded second.
const probe = `export default (pi) => pi.on("resources_discover", (_, ctx) => ctx.ui.setStatus("probe", "editor-ready"));`;
const withProbe = { agentFiles: { "extensions/probe.js": probe } };
async function start(options = {}) {
  const pi = await startTerminal({
    rows: 30,
    ready: "editor-ready",
    ...withProbe,
    files: { "my shot.png": shot, "b.png": png(8, 8), "fake.png": "not a picture" },
    ...options,
  });
  return pi;
}

describe.runIf(hasTmux)("the editor", () => {
  test("highlights our commands and Pi's, but not an unknown one", async () => {
    const pi = await start();
    for (const command of ["/statecraft", "/model"]) {
      pi.paste(`${command} zzz`);
      await expect.poll(() => draftRow(pi, "zzz")).toMatch(new RegExp(`38;[\\d;]+m${command}.\\[(39|0)m zzz`));
      pi.press("C-u");
    }
    pi.paste("/nothing zzz");
    await expect.poll(() => draftRow(pi, "zzz")).toContain("/nothing zzz");
  });

  test("lists a command's words on Tab, files after them, and leaves a typed word its Enter", async () => {
    const pi = await start({ files: { "status.md": "", "notes.md": "" } });
    pi.paste("/codex-fast not");
    pi.press("Tab");
    await pi.shows(/^\/codex-fast notes\.md/m);
    pi.press("C-u");
    pi.paste("/notification ");
    pi.press("Tab");
    await pi.shows(/→ on .*\n +off /);
    pi.write("status");
    await expect.poll(pi.screen).toMatch(/^\/notification status *\n─+\n~/m);
    pi.press("Enter");
    await pi.shows("The completion sound is off");
  });

  test("opens a repeated paste in place, keeps the other pastes, and sends each once", async () => {
    const pi = await start({ script: [say("Read.")] });
    pi.paste(lines("first"));
    pi.write(" and ");
    pi.paste(lines("second", 12));
    pi.paste(lines("first").replaceAll("\n", "\r"));
    await pi.shows("first 29 合計 🛒 and [paste #2 +12 lines]");
    pi.press("C-_");
    await pi.shows("[paste #1 +30 lines] and [paste #2 +12 lines]");
    pi.paste(lines("first"));
    pi.write("!");
    pi.press("Enter");
    await pi.requested(1);
    expect(pi.requests[0].last).toBe(`${lines("first")}! and ${lines("second", 12)}`);
  });

  test("a paste whose marker was deleted is a new paste", async () => {
    const pi = await start();
    pi.paste(lines("first"));
    pi.press("C-u");
    pi.paste(lines("first"));
    await pi.shows("[paste #2 +30 lines]");
  });

  test("previews a dropped image and sends it, even once its file is gone, and again when recalled", async () => {
    const pi = await start({ script: [say("A red box."), say("Still red.")] });
    pi.write("what is ");
    pi.paste(`${pi.cwd}/my\\ shot.png `);
    await pi.shows(/▀\n \[image1\] 120×60 · my shot.png\n─+\nwhat is \[image1\]/);
    rmSync(join(pi.cwd, "my shot.png"));
    pi.press("Enter");
    await pi.shows("A red box.");
    expect(pi.screen()).not.toContain("120×60");
    expect(pi.requests[0].last).toMatch(/^what is \[image1\]\n.*my shot.png/s);
    pi.press("Up", "Enter");
    await pi.requested(2);
    const url = `data:image/png;base64,${shot.toString("base64")}`;
    expect(pi.requests.map(imagesSent)).toEqual([[url], [url]]);
  });

  test.runIf(process.platform === "linux")("takes an image from the clipboard on Ctrl+V", async () => {
    const tool =
      '#!/bin/sh\nif [ "$1" = --list-types ]; then echo image/png; elif [ "$2" = image/png ]; then cat "$(dirname "$0")/shot"; fi\n';
    const cli = await startCli({ ...withProbe, files: { "wl-paste": tool, shot }, script: [say("Red.")] });
    chmodSync(join(cli.cwd, "wl-paste"), 0o755);
    Object.assign(cli.env, { PATH: `${cli.cwd}:${cli.env.PATH}`, XDG_SESSION_TYPE: "wayland", TMPDIR: cli.root });
    const pi = await start({ cli });
    pi.press("C-v");
    await pi.shows("[image1] 120×60 · from the clipboard");
    pi.press("Enter");
    await pi.requested(1);
    expect(imagesSent(pi.requests[0])).toHaveLength(1);
  });

  test("has the prompts of a session opened with /resume in its history", async () => {
    const cli = await startCli({ ...withProbe, script: [say("Earlier answer.")] });
    await cli.run("-p", "An earlier prompt");
    const pi = await start({ cli });
    pi.type("/resume");
    await pi.shows("An earlier prompt");
    pi.press("Enter");
    await pi.shows("Resumed");
    pi.press("Up");
    await pi.shows(/─\nAn earlier prompt\n─/);
  });

  test("does not send an image whose marker was deleted, or take a file that is no image for one", async () => {
    const pi = await start({ script: [say("Fine.")] });
    pi.paste(`'${pi.cwd}/my shot.png' ${pi.cwd}/b.png`);
    await pi.shows("[image1] [image2]");
    pi.press("C-u");
    pi.type(`${pi.cwd}/fake.png`);
    await pi.requested(1);
    expect([pi.requests[0].last, imagesSent(pi.requests[0])]).toEqual([`${pi.cwd}/fake.png`, []]);
  });

  test("gives a shell line and a command the image's path", async () => {
    const pi = await start({ columns: 160 });
    pi.paste(`${pi.cwd}/my shot.png`);
    pi.write(" copy.png");
    pi.press("C-a");
    pi.type("!cp ");
    await expect.poll(() => existsSync(join(pi.cwd, "copy.png"))).toBe(true);
    pi.type("/statecraft [image1]");
    await pi.shows(`"${pi.cwd}/my shot.png"`);
  });

  test("keeps history and images through /reload and /new", async () => {
    const pi = await start({ script: [say("Seen."), say("Seen again.")] });
    pi.type(`${pi.cwd}/b.png`);
    await pi.shows("Seen.");
    pi.type("/reload");
    await pi.shows("Reloaded");
    pi.type("/new");
    await pi.shows("New session");
    pi.press("Up");
    await pi.shows("[image1] 8×8");
    pi.press("Enter");
    await pi.requested(2);
    expect(imagesSent(pi.requests[1])).toHaveLength(1);
  });

  test("keeps Pi's spinner in its border, and Esc still interrupts", async () => {
    const pi = await start({ script: [{ delayMs: Number.POSITIVE_INFINITY }] });
    pi.type("Go");
    await pi.shows(/── . Working/);
    pi.press("Escape");
    await expect.poll(pi.screen).not.toContain("Working");
  });

  test.each([
    ["before", ["-e", "other.js", "-e", packageRoot]],
    ["after", ["-e", packageRoot, "-e", "other.js"]],
  ])("leaves in place the editor of a polite extension loaded %s ours", async (_order, load) => {
    const other = `import { CustomEditor } from "@earendil-works/pi-coding-agent";
      class Other extends CustomEditor { render(width) { return ["other editor", ...super.render(width)]; } }
      export default (pi) => pi.on("session_start", (_, { ui }) => {
        if (!ui.getEditorComponent()) ui.setEditorComponent((...args) => new Other(...args));
      });`;
    const pi = await start({ load, files: { "other.js": other } });
    expect(pi.screen()).toContain("other editor");
  });

  test("is Pi's own when switched off", async () => {
    const pi = await start({ settings: { ui: { editor: false } } });
    pi.paste(lines("first"));
    pi.paste(lines("first"));
    await pi.shows("[paste #1 +30 lines][paste #2 +30 lines]");
  });
});
