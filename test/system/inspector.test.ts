import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chartNames } from "../../machines/world.ts";
import { hang } from "../../scripts/scripted/script.ts";
import { inspect, paused, runInspect, sessionFile, spent, started } from "../inspector/support.ts";
import { startHost } from "../support/host.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
});
afterAll(() => browser.close());

/** Opens the page. A test fails if it logs an error or asks for anything outside its own address. */
async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  await page.waitForSelector("#stage .leaf.active");
  return Object.assign(page, {
    shows: (selector) => expect.poll(() => page.textContent(selector)),
    lit: (where = "#stage") => expect.poll(() => page.getAttribute(`${where} .leaf.active`, "data-state")),
    button: (name) => page.getByRole("button", { name, exact: true }),
  });
}

const openFile = async (records, options) => open((await runInspect(sessionFile(records))).url, options);

test("every chart is drawn and lit live, and the page outlasts its session", async () => {
  const host = await startHost({ script: [hang] });
  const page = await open(await inspect(host));
  await expect.poll(() => page.locator(".card:has(.leaf.active) strong").allTextContents()).toEqual(chartNames);
  await page.lit().toBe("goal.none");

  await host.type("/goal Fix the cart");
  await page.lit().toBe("goal.unfinished.active.turn.working");
  await page.lit("[data-chart=run]").toBe("run.running.working");
  await page.shows("#context").toContain("Fix the cart");
  await host.run("/goal pause");
  await page.lit().toBe("goal.unfinished.paused.still");
  await page.shows(".row:has-text('goal.pause')").toContain("abortRun");

  await host.close();
  await page.shows("#mode").toBe("Session ended");
  await page.locator("#scrubber").fill("0");
  await page.lit().toBe("goal.none");
});

test("a new event does not pull the user away from the past", async () => {
  const host = await startHost({ script: [hang] });
  const page = await open(await inspect(host));
  await page.click(".row:has-text('session.began')");
  await host.type("/goal Fix the cart");
  await page.shows("#rows").toContain("goal.start");
  await page.lit().toBe("goal.none");
  await page.button("Latest").click();
  await page.lit().toBe("goal.unfinished.active.turn.working");
});

test("text from the session stays text", async () => {
  const markup = '<img src="x"><b id="bold">bold</b>';
  const stop = { cause: "question", detail: markup, at: 0 };
  const page = await openFile([
    { ...started, set: { ...started.set, "goal.objective": markup } },
    { event: markup, effects: [markup], set: { "goal.state": "unfinished.asking", "goal.stop": stop } },
  ]);
  for (const part of ["#headline", "#subject", "#rows", "#context"]) await page.shows(part).toContain(markup);
  expect(await page.locator("#bold").count()).toBe(0);
});

test("dragging replays 30,000 entries, of which only the visible rows exist", async () => {
  const page = await openFile([started, ...Array.from({ length: 29_998 }, (_, index) => spent(index + 3)), paused]);
  await page.shows("#headline").toBe("Goal paused: paused by you");
  await page.shows("[data-chart=run] .label").toBe("not saved");

  const { x, y, width, height } = await page.locator("#scrubber").boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 5 });
  await page.lit().toBe("goal.unfinished.active.turn.working");
  await page.mouse.up();
  // Each entry spent as many tokens as its step's number.
  const step = Number(await page.inputValue("#scrubber")) + 1;
  expect(step).toBeCloseTo(15_000, -3);
  await page.shows("#context .changed").toBe(`tokens${step}`);
  expect(await page.locator(".row").count()).toBeLessThan(30);

  await page.button("Next stop ›").click();
  await page.lit().toBe("goal.unfinished.paused.still");
});

test("a file that ends in the middle of a goal says so", async () => {
  await (await openFile([started])).shows("#headline").toContain("The file ends here");
});

test("a deadline is shown as a time of day", async () => {
  const wait = { until: Date.UTC(2027, 0, 2, 3, 4, 5), why: "CI is running" };
  const waiting = { event: "report", set: { "goal.state": "unfinished.active.waiting", "goal.wait": wait } };
  const page = await openFile([started, waiting], { locale: "en-GB", timezoneId: "UTC" });
  await page.shows("#context").toMatch(/until2 Jan 2027\D+03:04:05/);
});

test("no control covers a state", async () => {
  const page = await openFile([]);
  const [stage, zoom] = await Promise.all(["#stage", "#zoom"].map((part) => page.locator(part).boundingBox()));
  expect(zoom.y).toBeGreaterThanOrEqual(stage.y + stage.height);
});

test("hovering describes a state, and lists all that an arrow stands for", async () => {
  const page = await openFile([started]);
  await page.hover('#stage [data-state="goal.none"]');
  await page.shows("#caption").toBe("noneNo goal on this branch.");
  await page.hover('#stage [data-from="goal.unfinished.active"][data-to="goal.unfinished.paused.stopped"] text');
  await page.shows("#caption").toMatch(/^active → stopped.*fault.*goal\.pause/);
});

test("the page and its diagrams follow the system's light or dark", async () => {
  const page = await openFile([started], { colorScheme: "light" });
  const brightness = () =>
    page.evaluate(() =>
      [getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector(".paper")).fill].map(
        (colour) => (Number(colour.match(/\d+/)[0]) > 128 ? "light" : "dark"),
      ),
    );
  expect(await brightness()).toEqual(["light", "light"]);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await brightness()).toEqual(["dark", "dark"]);
});

test("with no file, clicks send events, and a click in the past takes another way", async () => {
  const page = await open((await runInspect()).url);
  expect(await page.button("/goal pause").count()).toBe(0);
  const send = async (choice, step) => {
    await page.button(choice).click();
    await page.shows("#position").toBe(`step ${step} of ${step}`);
  };
  await send("/goal", 2);
  await send("a run starts", 3);
  await page.lit().toBe("goal.unfinished.active.turn.preparing");
  await send("the checks have had their first run", 4);
  await send("the model reports complete", 5);
  await page.lit().toBe("goal.unfinished.active.turn.verifying.checking");
  await send("the proofs pass", 6);
  await page.lit().toBe("goal.complete");

  await page.keyboard.press("ArrowLeft");
  await send("the proofs fail", 6);
  await page.lit().toBe("goal.unfinished.active.turn.working");
  await page.shows("#payload").toContain("goal#refused");
});
