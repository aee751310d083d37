import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { Server } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { applyPatch } from "../../persistence/patch.ts";
import { hang, report, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { complete, fix, project, work } from "../support/goal.ts";
import { startHost } from "../support/host.ts";
import { hasTmux, startTerminal } from "../support/terminal.ts";
import { ADDRESS, inspect, tempFolder } from "./support.ts";

/** Follows the page's stream of steps. */
async function follow(url) {
  const feed = {
    steps: [],
    ended: false,
    events: () => feed.steps.map(({ event }) => event.type),
    headline: () => feed.steps.findLast(({ headline }) => headline)?.headline.text,
    charts() {
      const charts = {};
      for (const { set } of feed.steps) applyPatch(charts, set);
      return charts;
    },
  };
  let rest = "";
  get(`${url}steps`, (response) => {
    response.setEncoding("utf8").on("data", (chunk) => {
      const messages = (rest + chunk).split("\n\n");
      rest = messages.pop();
      for (const message of messages.filter((text) => text.startsWith("event: update"))) {
        const { from, steps } = JSON.parse(message.slice(message.indexOf("{")));
        feed.steps = [...feed.steps.slice(0, from), ...steps];
      }
    });
    response.on("error", () => {}).on("close", () => Object.assign(feed, { ended: true }));
  });
  await expect.poll(feed.events).toContain("inspector.opened");
  return feed;
}

const statusOf = (url, options = {}) =>
  new Promise((resolve, reject) =>
    get(url, options, (reply) => resolve(reply.resume().statusCode)).on("error", reject),
  );

test("the timeline starts with what was saved, and goes on with each event and its effects", async () => {
  const host = await startHost({ files: project, script: [work(), report("ask", "Round up?"), fix, complete] });
  await host.run('/goal --check "sh check.sh" Fix the cart');
  await expect.poll(async () => (await host.status()).goal.state).toBe("needs-you");
  const feed = await follow(await inspect(host));
  expect(feed.steps.find(({ event }) => event.type === "goal.start").effects).toContainEqual({ type: "startTurn" });
  expect(feed.headline()).toBe("Goal asking: Round up?");

  await host.run("Yes.");
  await expect.poll(feed.headline).toMatch(/^Goal complete: sh check.sh/);
  const claim = feed.steps.findLast(({ event }) => event.type === "report");
  expect(claim.event.decision.status).toBe("complete");
  expect(claim.effects).toEqual([{ type: "runProofs", params: { job: claim.set["goal.job"] } }]);
  expect(feed.charts().goal).toMatchObject({ state: "complete", objective: "Fix the cart" });
});

test("inspecting costs no request and saves nothing, and asking again gives the same address", async () => {
  const host = await startHost();
  await host.idle();
  const before = host.entries();
  const url = await inspect(host);
  expect(await inspect(host)).toBe(url);
  expect(await statusOf(url)).toBe(200);
  expect([host.entries(), host.requests]).toEqual([before, []]);
});

test("nothing listens until the inspector is asked for, and then only on loopback", async () => {
  const listen = vi.spyOn(Server.prototype, "listen");
  onTestFinished(() => listen.mockRestore());
  const addresses = () => listen.mock.contexts.map((server) => server.address().address);
  const host = await startHost();
  await host.idle();
  expect(addresses()).toEqual([]);
  await inspect(host);
  expect(addresses()).toEqual(["127.0.0.1"]);
});

test("only the whole address, under a local name, is answered", async () => {
  const url = await inspect(await startHost());
  const { origin, port } = new URL(url);
  expect(await statusOf(`${origin}/`)).toBe(403);
  expect(await statusOf(`${origin}/steps`)).toBe(403);
  expect(await statusOf(`${origin}/${"0".repeat(32)}/steps`)).toBe(403);
  expect(await statusOf(url, { headers: { host: `rebound.test:${port}` } })).toBe(403);
  expect(await statusOf(url, { headers: { host: `localhost.rebound.test:${port}` } })).toBe(403);
  expect(await statusOf(url, { headers: { host: `localhost:${port}` } })).toBe(200);
  expect(await statusOf(`${url}tsconfig.json`)).toBe(404);
});

test("a live session cannot be sent events", async () => {
  const url = await inspect(await startHost());
  expect(await statusOf(`${url}choose?step=0&choice=/goal`, { method: "POST" })).toBe(404);
});

test("it stops with its session, and the next session gets another address", async () => {
  const host = await startHost();
  const url = await inspect(host);
  const feed = await follow(url);
  await host.runtime.newSession();
  await expect.poll(() => feed.ended).toBe(true);
  await expect(statusOf(url)).rejects.toThrow(/ECONNREFUSED/);
  expect(new URL(await inspect(host)).pathname).not.toBe(new URL(url).pathname);
});

test("after /tree it shows the new branch's past, not the old one's", async () => {
  const host = await startHost({ script: [say("Hello."), hang] });
  await host.run("Hi");
  const fork = host.entries().at(-1).id;
  const feed = await follow(await inspect(host));
  await host.type("/goal Fix the cart");
  await host.requested(2);
  await host.run("/goal pause");
  await expect.poll(feed.headline).toBe("Goal paused: paused by you");

  await host.session.navigateTree(fork);
  await expect.poll(feed.headline).toBe("No goal");
  expect(feed.events()).not.toContain("goal.start");
});

test("print mode refuses, since the page would be gone before it could be opened", async () => {
  const { stderr, code } = await (await startCli()).run("-p", "/statecraft inspect");
  expect([code, stderr]).toEqual([1, expect.stringContaining("stops with its session")]);
});

test.runIf(hasTmux)("the terminal opens a browser at an address that works once, and Pi still exits", async () => {
  const bin = tempFolder();
  const opened = join(bin, "opened");
  for (const launcher of ["xdg-open", "open"]) {
    writeFileSync(join(bin, launcher), `#!/bin/sh\necho "$1" > "${opened}.new" && mv "${opened}.new" "${opened}"\n`);
    chmodSync(join(bin, launcher), 0o755);
  }
  const terminal = await startTerminal({ env: { PATH: `${bin}:${process.env.PATH}` } });
  terminal.type("/statecraft inspect");
  await terminal.shows(ADDRESS);
  const [url] = terminal.screen().match(ADDRESS);
  await expect.poll(() => existsSync(opened)).toBe(true);
  const invitation = readFileSync(opened, "utf8").trim();
  expect((await fetch(invitation)).url).toBe(url);
  expect(await statusOf(invitation)).toBe(403);

  await follow(url);
  terminal.type("/quit");
  await expect.poll(() => terminal.tmux("display", "-p", "#{pane_dead}").trim()).toBe("1");
});
