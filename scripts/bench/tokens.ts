import { statSync } from "node:fs";
import { join } from "node:path";
import { say } from "../scripted/script.ts";
import { measureBtwPrefix } from "./btw.ts";
import { type Exchange, withBench } from "./pi.ts";
import { printTable } from "./table.ts";
import { type Driver, failing, files, OBJECTIVE, type Task, workload } from "./workloads.ts";

const CACHED_PRICE = 0.1;
const TURNS = 20;

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** A 200 KB conversation, 5 prompts, the 20 turns, and one more prompt. */
function run(driver: Driver, task: Task = {}) {
  const sandbox = { files: { ...files, ...failing.files }, settings: { burst: { maxNudges: TURNS } } };
  return withBench(sandbox, async ({ script, root, run }) => {
    const work = workload(driver, TURNS, task);
    const chat = (text: string, index: number): Exchange => [text, `Answer ${index}.`];
    const before = ["lorem ipsum ".repeat(17_067), ...Array(5).fill("What about this?")].map(chat);
    const session = join(root, "session.jsonl");
    const sizes: number[] = [];
    const steps = work.steps.map((step) => () => {
      sizes.push(statSync(session).size);
      return step;
    });
    script.add(...before.map(([, answer]) => say(answer)), ...steps, say("Answer 9."));
    await run({ mode: "rpc", bare: driver === "typed", args: ["--session", session] }, [
      ...before,
      ...work.exchanges,
      chat("Thanks.", 9),
    ]);

    // Without its closing brackets, a request is a prefix of the next.
    const bodies = script.requests.map(({ body }) => body.slice(0, -2));
    const shared = bodies.map((body, index) => sharedPrefix(bodies[index - 1] ?? "", body));
    return {
      // The first request only loads the conversation.
      cost: bodies.reduce(
        (sum, { length }, index) => sum + (index && length - (shared[index] ?? 0) * (1 - CACHED_PRICE)),
        0,
      ),
      requests: bodies.length - 1,
      // A review shares no prefix with the session, and is in none of the other figures.
      reviewBytes: script.reviews.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0),
      prefixChanges: bodies.filter((_, index) => index > 0 && shared[index] !== bodies[index - 1]?.length).length,
      atRest: Buffer.byteLength(bodies[0] ?? ""),
      // From the second turn to the last, which leaves out the one copy of the objective.
      bytesPerTurn: ((sizes.at(-2) ?? 0) - (sizes[2] ?? 0)) / (TURNS - 2),
    };
  });
}

export async function benchTokens(): Promise<void> {
  const [typed, goal, burst] = [await run("typed"), await run("goal"), await run("burst")];
  const [checkedTyped, checkedGoal] = [await run("typed", { checked: true }), await run("goal", { checked: true })];
  const long = { objective: OBJECTIVE.repeat(160) };
  const [longTyped, longGoal] = [await run("typed", long), await run("goal", long)];
  const row = (name: string, ours: typeof typed, bare: typeof typed): (string | number)[] => [
    name,
    `${(ours.cost / bare.cost).toFixed(3)}x`,
    ours.reviewBytes || "No review",
    `${ours.requests} (bare ${bare.requests})`,
    ours.prefixChanges,
    ours.atRest - bare.atRest,
    Math.round(ours.bytesPerTurn - bare.bytesPerTurn),
  ];
  printTable('Tokens, against bare Pi with a typed "go on"', [
    [
      "Workload",
      "Cost without review",
      "Review, bytes sent",
      "Requests",
      "Prefix changes",
      "Bytes added at rest",
      "Session bytes added a turn",
    ],
    row("Goal", goal, typed),
    row("Goal with a check that fails at the start", checkedGoal, checkedTyped),
    row("Burst", burst, typed),
    row("Goal of 32,000 characters", longGoal, longTyped),
  ]);
  const { bytes, share } = await measureBtwPrefix();
  console.log(`\n/btw: ${(share * 100).toFixed(1)}% of its ${bytes} bytes are the main request's prefix.`);
}
