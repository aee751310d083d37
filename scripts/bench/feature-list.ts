import { type Files, writeFiles } from "../scripted/sandbox.ts";
import { call, type ModelRequest, type Reply, report, type Step, say } from "../scripted/script.ts";
import type { Feature } from "./features.ts";
import { failing } from "./workloads.ts";

type Work = Omit<Feature, "name">;

export const ANSWER = "The answer.";
const answer = say(ANSWER);
/** Gives the answer that ends a row only if the feature really did its work. */
const answerAfter =
  (proof: string) =>
  ({ body }: ModelRequest): Reply =>
    body.includes(proof) ? answer : say(`The request lacks "${proof}".`);

const shell = (command: string): Work => ({
  exchanges: [["Look", ANSWER]],
  steps: [call("bash", { command: `${command}; echo ran-$((6 * 7))` }), answerAfter("ran-42")],
});
const short = shell("ls | grep -c x");
const heredoc = shell(`cat > out.ts <<'END'\n${"const total = round(price * count);\n".repeat(2800)}END\n:`);
const chain = shell(`true ${'|| echo "$HOME" a b c d '.repeat(4200)}`);

const hook = [{ command: 'cat >> "$STATECRAFT_EVENT.txt"' }];
const hooked: Work = {
  ...short,
  sandbox: { files: { ".pi/statecraft-hooks.json": { hooks: { tool_call: hook, tool_result: hook } } } },
  args: ["--approve"],
  leaves: ["tool_call.txt", "tool_result.txt"],
};

const SUMMARY = "All so far, in short.";
const afterSummary: Step = (request) => (request.tools.length === 0 ? say(SUMMARY) : answerAfter(SUMMARY)(request));
/** The first response leaves `input` tokens in a 200k window. */
const compacting = (input: number): Work => ({
  exchanges: [["Look", ANSWER]],
  steps: [{ ...call("bash", { command: "ls" }), usage: { input, output: 10 } }, ...Array(3).fill(afterSummary)],
  sandbox: { piSettings: { compaction: { keepRecentTokens: 1 } } },
});

const options = Array.from({ length: 9 }, (_, index) => ({
  label: `Way ${index + 1}`,
  preview: "".padEnd(8000, "- Round `total` **once**, at the end.\n"),
}));

const plan = (steps: number): Work => ({
  exchanges: [["/plan Look around", "Plan saved", { shows: "Save only", keys: ["5", "Enter"], value: "Save only" }]],
  steps: [
    call("create_plan", { content: `# Cart\n\n${"1. Round `total` in `src/cart.ts`, and test it.\n".repeat(steps)}` }),
  ],
});

const sources = (count: number): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/${index}.ts`, "let a;\n".repeat(300)]));

const goal = (files: number, options: string, steps: Step[], finished: string): Work => ({
  exchanges: [[`/goal Mend the cart ${failing.option} ${options}`.trim(), finished]],
  steps,
  sandbox: { files: sources(files) },
  prepare: ({ cwd }) => writeFiles(cwd, failing.files),
  noGoal: true,
});
const goalStart = (files: number): Work =>
  goal(files, "", [({ body }) => report("ask", body.includes("FAIL total") ? ANSWER : "No failure is shown.")], ANSWER);
const claim = [failing.fix, report("complete")];
const verified = (files: number): Work => goal(files, "--no-review", claim, "Goal verified");
const reviewed = (files: number): Work => goal(files, "--review", claim, "a review found no gaps");

const cartId = ({ body }: ModelRequest): string | undefined => /(doc_\w+) cart\.txt/.exec(body)?.[1];
const patch = (files: number): Work => ({
  exchanges: [
    ["/semantic on", "mode is on"],
    ["Mend it", ANSWER, { shows: "Apply", keys: ["Right", "Enter"], value: true }],
  ],
  steps: [
    call("semantic_intent", { intent: "inspect", query: "broken" }),
    (request) => call("semantic_intent", { intent: "modify", documents: [cartId(request)] }),
    (request) =>
      call("semantic_patch", {
        summary: "Mend the cart",
        edits: [{ document: cartId(request), oldText: "broken", newText: "fixed" }],
      }),
    answerAfter("patched cart.txt"),
  ],
  sandbox: { files: sources(files) },
  prepare: ({ cwd }) => writeFiles(cwd, { "cart.txt": "broken\n" }),
});

export const FEATURES: Feature[] = [
  { name: "Bare Pi: open the session", bare: true },
  { name: "Open the session, restoring its goal" },
  { name: "Bare Pi: a prompt with one shell call", bare: true, ...short },
  { name: "The same, with guard and receipt", ...short },
  { name: "The same, with a hook before and after", ...hooked },
  { name: "Bare Pi: a shell call that writes a 100 KB file", bare: true, ...heredoc },
  { name: "The same, with guard and receipt", ...heredoc },
  { name: "Bare Pi: a shell call of 4,200 commands", bare: true, ...chain },
  { name: "The same, with guard and receipt", ...chain },
  { name: "Bare Pi: a prompt that is compacted halfway", bare: true, ...compacting(190_000) },
  { name: "The same, by our compaction", ...compacting(175_000) },
  { name: "`/status`", exchanges: [["/status", "Auto-compaction"]] },
  { name: "`/goal` view", exchanges: [["/goal", "working"]] },
  { name: "`/goal` with a failing check, to its first report, among 10 files", ...goalStart(10) },
  { name: "The same, among 5,000 files", ...goalStart(5000) },
  { name: "That start, a fix and a claim verified without review, among 10 files", ...verified(10) },
  { name: "The same, among 5,000 files", ...verified(5000) },
  { name: "That start, a fix and a reviewed claim, among 10 files", ...reviewed(10) },
  { name: "The same, among 5,000 files", ...reviewed(5000) },
  {
    name: "`/goal resume` to a reviewed and verified end",
    exchanges: [["/goal resume --check true", "Goal verified"]],
    steps: [report("complete")],
  },
  {
    name: "`/goal` with 32,000 characters, to its reviewed end",
    exchanges: [["/goal @long.md --check true", "Goal verified"]],
    steps: [report("complete")],
    sandbox: { files: { "long.md": "".padEnd(32_000, "Fix `src/cart.ts` as docs/spec.md says.\n") } },
    noGoal: true,
  },
  {
    name: "`/goal` with a 5 MB file, refused",
    exchanges: [["/goal @huge.md", "is larger"]],
    sandbox: { files: { "huge.md": "x".repeat(5e6) } },
  },
  { name: "`/go-on`", exchanges: [["/go-on", ANSWER]], steps: [answer] },
  { name: "`/plan`", exchanges: [["/plan Look around", ANSWER]], steps: [answer] },
  { name: "`/plan`, to a saved plan of 10 steps", ...plan(10) },
  { name: "The same, of 500 steps", ...plan(500) },
  {
    name: "A question with nine 8 KB previews, answered",
    exchanges: [["Ask", ANSWER, { shows: "Way 1", keys: ["Enter"], value: "1. Way 1" }]],
    steps: [call("question", { question: "Which?", options }), answerAfter("The user chose: Way 1")],
  },
  { name: "`/handoff`", exchanges: [["/handoff", "Handed off"]], steps: [answer], onScreen: "edit summary" },
  { name: "`/btw`", exchanges: [["/btw Why?", ANSWER]], steps: [answer] },
  { name: "`/side`", exchanges: [["/side Why?", ANSWER]], steps: [answer] },
  { name: "`/semantic on`", exchanges: [["/semantic on", "mode is on"]] },
  { name: "That, then a search, read and patch among 10 files", ...patch(10) },
  { name: "The same, among 5,000 files", ...patch(5000) },
  { name: "`/statecraft config`", exchanges: [["/statecraft config", "keys."]] },
  { name: "`/statecraft inspect`", exchanges: [["/statecraft inspect", "127.0.0.1"]], needsUi: true },
];
