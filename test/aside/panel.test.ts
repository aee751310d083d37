import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { call, fail, hang, report, say, scriptedModel } from "../../scripts/scripted/script.ts";
import { complete, turn } from "../support/goal.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { gate } from "./support.ts";

const long = Array.from({ length: 60 }, (_, index) => `Point ${index + 1}.`).join("\n");

async function close(pi) {
  pi.press("Escape");
  await expect.poll(pi.screen).not.toMatch(/─ \/(btw|side) /);
}

describe.skipIf(!hasTmux)("the side panel", () => {
  test("it shows beside a goal, promotes only what was read to its end, and Esc leaves the goal running", async () => {
    const main = gate();
    const pi = await startTerminal({ rows: 36, script: [main.step, say(long), complete] });
    pi.type("/goal Fix the cart");
    await pi.requested(1);
    pi.type("/btw Why floor?");
    await pi.shows(/Fix the cart[\s\S]*─ \/btw [\s\S]*Point 60\./);
    pi.press("C-r");
    await pi.shows(/Point 1\.[\s\S]*Read to the end/);
    pi.press("Enter", "Down");
    await pi.shows(/ 2-\d+ of 62[\s\S]*Read to the end/);
    pi.press("End");
    await pi.shows(/Point 60\.[\s\S]*enter send/);
    pi.press("Enter");
    await pi.shows(/1 side answer waiting[\s\S]*number 1 in the queue/);
    pi.press("C-r");
    await pi.shows("already promoted");
    await close(pi);
    main.open(turn());
    await pi.requested(3);
    expect(pi.requests[2].body).toContain("Point 60.");
    await expect.poll(pi.screen).not.toContain("side answer waiting");
  });

  test("an answer shows as it streams, and cannot be promoted until it has ended", async () => {
    const server = createServer((_request, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: "The first half" } }] })}\n\n`);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
    const scripted = { baseUrl, api: "openai-completions", apiKey: "none", models: [scriptedModel()] };
    const pi = await startTerminal({ agentFiles: { "models.json": { providers: { scripted } } } });
    pi.type("/btw Why floor?");
    await pi.shows(/The first half[\s\S]*ctrl\+c stop/);
    pi.press("C-r");
    await pi.shows("still on its way");
  });

  test("a failure and a stop keep the input, as do Esc and /reload", async () => {
    const pi = await startTerminal({ script: [fail("401 Bad key"), hang, say("It truncates.")] });
    pi.type("/side Why floor?");
    await pi.shows(/Bad key[\s\S]*› Why floor\?/);
    pi.press("Enter");
    await pi.requested(2);
    pi.press("C-c");
    await pi.shows(/was stopped[\s\S]*› Why floor\?/);
    pi.write(" Really?");
    await close(pi);
    pi.type("/reload");
    await pi.shows("Reloaded");
    pi.type("/side");
    await pi.shows("› Why floor? Really?");
    pi.press("Enter");
    await pi.shows(/It truncates\.[\s\S]*ctrl\+r/);
    expect(pi.requests[2].messages).toEqual([{ role: "user", text: "Why floor? Really?" }]);
  });

  test("an answer goes on behind a closed panel, and the keys can be changed", async () => {
    const late = gate();
    const settings = { keys: { promote: "ctrl+p", reviewConfirm: "ctrl+y" } };
    const pi = await startTerminal({ settings, script: [late.step, say("Noted.")] });
    pi.type("/btw Why floor?");
    await pi.shows("Thinking…");
    await close(pi);
    late.open(say("It truncates."));
    await pi.shows("Your side answer is ready");
    pi.type("/btw");
    await pi.shows("ctrl+p send answer");
    pi.press("C-p");
    await pi.shows("ctrl+y send");
    pi.press("C-y");
    await pi.shows("Noted.");
  });

  test("a command typed into the panel is never sent as a question", async () => {
    const pi = await startTerminal({ script: [say("It truncates."), say("Clean it.")] });
    pi.type("/side Why floor?");
    await pi.shows("It truncates.");
    for (const command of ["/goal pause", "/model"]) {
      pi.type(command);
      await pi.shows(new RegExp(`Commands do not run here.*\\n.*› ${command}`));
      pi.press("C-u");
    }
    pi.type("/side promote");
    await pi.shows("Send this to the main work?");
    pi.press("Escape");
    await pi.shows("enter ask");
    pi.type("/side clear");
    await pi.shows("A chat for this project");
    pi.type("/side /tmp is full?");
    await pi.shows("Clean it.");
    expect(pi.requests.map(({ messages }) => messages.map(({ text }) => text))).toEqual([
      ["Why floor?"],
      ["/tmp is full?"],
    ]);
  });

  test("a main that needs the user comes through, and the panel comes back", async () => {
    const main = gate();
    const script = [main.step, say("It truncates."), report("ask", "Half up or half even?")];
    const pi = await startTerminal({ script });
    pi.type("/goal Fix the cart");
    await pi.requested(1);
    pi.type("/btw Why floor?");
    await pi.shows("It truncates.");
    main.open(call("question", { question: "Which currency?", options: [{ label: "Euro" }, { label: "Yen" }] }));
    await pi.shows(/─ Question [\s\S]*Euro[\s\S]*Yen/);
    pi.press("Enter");
    await pi.shows(/It truncates\.[\s\S]*Main needs you: Half up or half even\?/);
  });

  test("Esc in the panel does not pause a goal that is waiting", async () => {
    const pi = await startTerminal({
      script: [report("wait", "CI is running.", { waitSeconds: 3000 }), say("For CI.")],
    });
    pi.type("/goal Fix the cart");
    await pi.requested(1);
    await pi.shows("CI is running");
    pi.type("/btw Why wait?");
    await pi.shows("For CI.");
    await close(pi);
    pi.type("/status --json");
    await pi.shows('"state":"waiting"');
  });
});
