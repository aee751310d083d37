import { expect, test } from "vitest";
import { parseGoalOptions } from "../../machines/rules/goal-options.ts";

const MINUTE = 60_000;

test.each([
  ["Fix it --tokens 50k", { tokens: 50_000 }],
  ["Fix it --tokens=1.5M", { tokens: 1_500_000 }],
  ["--tokens 50,000 Fix it", { tokens: 50_000 }],
  ["Fix it --cost $5", { cost: 5 }],
  ["Fix it --cost 0.50 USD", { cost: 0.5 }],
  ["Fix it --time 1h30m", { ms: 90 * MINUTE }],
  ["Fix it --time 1h 30m", { ms: 90 * MINUTE }],
  ["--time 2 hours Fix it", { ms: 120 * MINUTE }],
  ["Fix it --time “90 min”", { ms: 90 * MINUTE }],
  ["Fix it —turns 3", { turns: 3 }],
  ["--TURNS 3\nFix it\n--cost=2", { turns: 3, cost: 2 }],
])("%j is understood", (args, limits) => {
  expect(parseGoalOptions(args)).toEqual({ text: "Fix it", limits });
});

test.each([
  ['--check "npm test" Fix it', "npm test"],
  ["Fix it --check=‘npm test’", "npm test"],
  ["Fix it --check `npm test`", "npm test"],
  ["Fix it --check npm test", "npm test"],
  ["Fix it --check npm test -- --run --turns 3", "npm test -- --run"],
  ['Fix it --check "grep -q \\"a b\\" x"', 'grep -q "a b" x'],
  ["Fix it --check 'make --turns 3'", "make --turns 3"],
  ["--check pytest Fix it", "pytest"],
  ['Fix it --check "npm test\r\nnpm run lint"', "npm test\nnpm run lint"],
  ["--check 'npm test\nnpm run lint' Fix it", "npm test\nnpm run lint"],
  ["Fix it --check npm test --no-review", "npm test"],
])("%j gives its check", (args, command) => {
  expect(parseGoalOptions(args)).toMatchObject({ text: "Fix it", checks: [{ command }] });
});

test("--check may be repeated, at either end", () => {
  expect(parseGoalOptions('--check "npm test" Fix it --check make lint --check=`tsc`').checks).toEqual([
    { command: "npm test", unquoted: false },
    { command: "make lint", unquoted: true },
    { command: "tsc", unquoted: false },
  ]);
});

test.each([
  ["--review Fix it", { review: "always" }],
  ["--no-review Fix it", { review: "never" }],
  ["Fix it --review --review", { review: "always" }],
  ["--tests-may-change Fix it —no-review", { testsMayChange: true, review: "never" }],
])("%j sets its switches", (args, switches) => {
  expect(parseGoalOptions(args)).toEqual({ text: "Fix it", limits: {}, ...switches });
});

test.each([
  "Add --verbose",
  "Make --turns 3 work in the parser",
  "Make the --check flag of the formatter work again",
  "Don't break what's there — really",
  "First\n\n  second --force 1",
  "Support --host localhost",
  "Support --list",
  "Add --timeout 30",
  "Add --preview",
  "Add --reviewer",
  "Make --review work in the parser",
  "Fix the cart —review it afterwards",
])("%j is all objective", (text) => {
  expect(parseGoalOptions(text)).toEqual({ text, limits: {} });
});

test.each([
  ["--verbose Fix it", "Unknown option --verbose"],
  ["Fix it --cots 5", "Did you mean --cost?"],
  ["Fix it --turn=5 --cost 1", "Did you mean --turns?"],
  ["Fix it --max-turns 5", "Did you mean --turns?"],
  ["Fix it --reveiw", "Did you mean --review?"],
  ["Fix it --noreview", "Did you mean --no-review?"],
  ["Fix it --test-may-change", "Did you mean --tests-may-change?"],
  ["Fix it --tests_may_change", "Did you mean --tests-may-change?"],
  ["Fix it --review=no", "--review takes no value"],
  ["--review Fix it --no-review", "Give only one"],
  ["Fix it --turns", "--turns needs a whole number"],
  ["Fix it --turns 0", "above zero"],
  ["Fix it --turns 2.5", '"2.5"'],
  ["Fix it --tokens 50.000", "--tokens needs"],
  ["Fix it --cost €5", "US dollars"],
  ["Fix it --cost 1,50", "US dollars"],
  ["Fix it --time 90", "with its unit"],
  ["--turns 1 Fix it --turns 2", "given twice"],
  ['Fix it --check "npm test', "never closed"],
  ["--check npm test Fix it", "in quotes"],
])("%j is refused by name", (args, message) => {
  expect(() => parseGoalOptions(args)).toThrow(message);
});
