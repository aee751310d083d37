import { expect, test } from "vitest";
import { call, hang, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { startHost } from "../support/host.ts";

const options = [
  { label: "Half up", description: "As taught" },
  { label: "Half even", preview: "`2.5` gives 2" },
  { label: "Down" },
];
const row = (index) => (dialog) => dialog.detail.at(index);
const resultOf = (pi) => pi.entries().findLast((entry) => entry.message?.role === "toolResult").message;

async function ask(args, answers) {
  const pi = await startHost({
    script: [call("question", { question: "Round how?", options, ...args }), say("OK.")],
    answers,
  });
  await pi.run("Fix rounding");
  return { ...pi, result: resultOf(pi) };
}

test("a choice in RPC reaches the model, having shown descriptions and previews", async () => {
  const pi = await ask({}, [row(1)]);
  expect(pi.dialogs[0]).toMatchObject({
    title: expect.stringContaining("`2.5` gives 2"),
    detail: expect.arrayContaining(["1. Half up — As taught"]),
  });
  expect(pi.requests[1].last).toBe("The user chose: Half even");
  expect(pi.result.details).toEqual({
    question: "Round how?",
    options: ["Half up", "Half even", "Down"],
    answer: "Half even",
    selectedIndex: 2,
    wasCustom: false,
  });
});

test("a blank or abandoned custom answer goes back to the list, and one too long is handed back", async () => {
  const long = "x".repeat(4001);
  const pi = await ask({}, [row(-1), undefined, row(-1), "  ", row(-1), long, row(-1), " Bankers' "]);
  expect(pi.said()).toContain("the limit is 4000");
  expect(pi.dialogs.at(-1)).toMatchObject({ kind: "editor", detail: long });
  expect(pi.result.details).toMatchObject({ answer: "Bankers'", wasCustom: true });
});

test("multiple choice keeps its limits, and lists answers in option order with the custom one last", async () => {
  const answers = [row(3), "Ask finance", row(-1), row(2), row(0), row(1), row(-1)];
  const pi = await ask({ mode: "multiple", minSelections: 2, maxSelections: 3 }, answers);
  expect(pi.said()).toBe("Choose at least 2.\nChoose at most 3.");
  expect(pi.result.details).toMatchObject({
    mode: "multiple",
    answers: ["Half up", "Down", "Ask finance"],
    selectedIndices: [1, 3],
    customAnswer: "Ask finance",
  });
});

test("cancelling is an ordinary result", async () => {
  const { result } = await ask({}, [undefined]);
  expect(result).toMatchObject({ isError: false, details: { cancelled: true } });
});

test("a goal needs the user while a question is open, and goes on after the answer", async () => {
  const answer = Promise.withResolvers();
  const script = [call("question", { question: "Round how?", options }), hang];
  const pi = await startHost({ script, answers: [() => answer.promise] });
  await pi.type("/goal Fix rounding");
  await expect.poll(() => pi.dialogs).toHaveLength(1);
  expect((await pi.status()).goal.state).toBe("needs-you");
  answer.resolve("3. Down");
  await pi.requested(2);
  expect((await pi.status()).goal.state).toBe("running");
});

test("an abort closes the question and is an error", async () => {
  const pi = await startHost({ script: [call("question", { question: "Round how?", options })] });
  const running = pi.type("Fix rounding");
  await expect.poll(() => pi.dialogs).toHaveLength(1);
  await Promise.all([pi.session.abort(), running]);
  expect(resultOf(pi).isError).toBe(true);
});

test.each([
  [{ question: " " }, "question is empty"],
  [{ question: "x".repeat(1001) }, "question has 1001"],
  [{ options: [] }, "options"],
  [{ options: Array(10).fill({ label: "a" }) }, "options"],
  [{ options: [{ label: "" }] }, "options[0].label is empty"],
  [{ options: [{ label: "x".repeat(201) }] }, "options[0].label has 201"],
  [{ options: [{ label: "a", description: "x".repeat(501) }] }, "description has 501"],
  [{ options: [{ label: "a", preview: "x".repeat(8001) }] }, "preview has 8001"],
  [{ mode: "several" }, "mode"],
  [{ maxSelections: 2 }, 'need mode "multiple"'],
  [{ mode: "multiple", minSelections: 0 }, "<= 4"],
  [{ mode: "multiple", minSelections: 3, maxSelections: 2 }, "<= 4"],
  [{ mode: "multiple", maxSelections: 5 }, "<= 4"],
])("bad arguments %# are an error for the model, and the user is not asked", async (args, cause) => {
  const pi = await ask(args, []);
  expect(pi.result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining(cause) }] });
  expect(pi.dialogs).toEqual([]);
});

test.each([{ ui: false }, { settings: { ui: { question: false } } }])("the tool is absent with %j", async (how) => {
  const pi = await startHost({ script: [say("Hi.")], ...how });
  await pi.run("Hello");
  expect(pi.requests[0].tools).not.toContain("question");
});

test("the declaration is under 750 bytes on the wire, with no keyword that a provider rejects", async () => {
  const pi = await startCli({ script: [say("Hi.")] });
  await pi.rpc().type("Hello");
  await pi.requested(1);
  const sent = JSON.stringify(pi.requests[0].http.payload.tools.find((tool) => tool.function.name === "question"));
  expect(Buffer.byteLength(sent)).toBeLessThan(750);
  expect(sent).not.toMatch(/"(anyOf|oneOf|allOf|const|\$ref)"/);
});

test("in the terminal a question waits until the user stops typing", async () => {
  const pi = await startHost({
    script: [call("question", { question: "Drop it?", options: [{ label: "Yes" }] }), say("Ok.")],
  });
  const typing = ["also keep", "also keep the tests"];
  const opened = [];
  const uiContext = {
    ...pi.session.extensionRunner.getUIContext(),
    getEditorText: () => typing.shift() ?? "also keep the tests",
    custom: async () => void opened.push(typing.length),
  };
  await pi.session.bindExtensions({ mode: "tui", uiContext });
  await pi.run("Tidy up");
  expect(opened).toEqual([0]);
});
