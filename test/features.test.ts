import { expect, test, vi } from "vitest";
import { fail, hang, say } from "../scripts/scripted/script.ts";
import { withFeatures } from "./support/features.ts";
import { startHost } from "./support/host.ts";

async function startListening(options) {
  const ends = [];
  const feature = (app) => void app.onRunEnd(({ how, aborted }) => void ends.push({ how, aborted }));
  return { ends, pi: await startHost({ ...options, statecraft: withFeatures(feature) }) };
}

test("a feature hears one end for each run, however many attempts Pi made", async () => {
  const { pi, ends } = await startListening({
    script: [fail("503 busy"), say("Done."), fail("503 busy"), fail("503 busy"), hang],
    piSettings: { retry: { maxRetries: 1, baseDelayMs: 1 } },
  });
  await pi.run("First");
  await pi.run("Second");
  void pi.type("Third");
  await pi.requested(5);
  await pi.session.abort();
  expect(ends).toEqual([
    { how: "completed", aborted: false },
    { how: "failed", aborted: false },
    { how: "interrupted", aborted: true },
  ]);
});

test("Esc in Pi's retry delay is an interruption, although Pi aborted nothing", async () => {
  const { pi, ends } = await startListening({
    script: [fail("503 busy")],
    piSettings: { retry: { baseDelayMs: 60_000 } },
  });
  void pi.type("Work");
  await expect.poll(() => pi.session.isRetrying).toBe(true);
  pi.session.abortRetry();
  await pi.idle();
  expect(ends).toEqual([{ how: "interrupted", aborted: false }]);
});

test("a listener that throws is reported, and the next still hears of the end", async () => {
  const heard = vi.fn();
  const feature = (app) => {
    app.onRunEnd(() => Promise.reject(new Error("Broken listener")));
    app.onRunEnd(heard);
  };
  const pi = await startHost({ script: [say("Done.")], statecraft: withFeatures(feature) });
  await pi.run("Work");
  expect(heard).toHaveBeenCalledOnce();
  expect(pi.errors.splice(0)).toMatchObject([{ error: "Broken listener" }]);
});
