// The files in `outputs/` are real output, with fewer internal frames. They are from Node 20.20 and 22.24, Jest 30.5,
// Vitest 3.2, Mocha 12.0, pytest 9.0, Python 3.11, cargo 1.95, go 1.26, pnpm 12.31, turbo 2.11, ESLint 10, Ruff 0.16
// and tape 5.12.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cannotRun, countTests, failureOf } from "../../machines/rules/check-output/index.ts";

const folder = new URL("outputs/", import.meta.url);
const names = readdirSync(folder).map((file) => file.replace(/\.txt$/, ""));
const output = (name) => readFileSync(new URL(`${name}.txt`, folder), "utf8");
const onScreen = (text) => failureOf(text).split("\n").slice(0, 4).join("\n");

function tap(count, fails) {
  const results = Array.from({ length: count }, (_, index) => {
    const title = `${index + 1} - handles error ${index + 1} without failing`;
    if (!fails(index + 1)) return `ok ${title}\n  ---\n  duration_ms: 1\n  ...`;
    return `not ok ${title}\n  ---\n  error: 'wrong total'\n  ...`;
  });
  return `TAP version 13\n${results.join("\n")}\n1..${count}\n`;
}

describe("countTests", () => {
  // Most of these also hold a skipped test, and a test that prints a summary of its own.
  test.each([
    ["node20-tap", 6, 3],
    ["node20-spec", 6, 3],
    ["node22-spec", 6, 3],
    ["jest", 3, 2],
    ["vitest", 5, 4],
    ["mocha", 4, 2],
    ["pytest", 5, 3],
    ["pytest-q", 5, 3],
    ["pytest-qq", 4, 2],
    ["pytest-qq-pass", 1, 0],
    ["unittest", 3, 2],
    ["cargo", 3, 1],
    ["cargo-pass", 3, 0],
    ["go-v", 5, 3],
    ["go-v-pass", 5, 0],
    ["npm-workspaces", 4, 2],
    ["pnpm-recursive", 4, 2],
    ["turbo", 4, 2],
  ])("%s ran %i, of which %i failed", (name, ran, failed) => {
    expect(countTests(output(name))).toEqual({ ran, failed });
  });

  test.each([...names.filter((name) => name.endsWith("-none")), "pytest-deselected"])("%s ran nothing", (name) => {
    expect(countTests(output(name))).toEqual({ ran: 0, failed: 0 });
  });

  test.each(["jest-load", "vitest-load", "pytest-load", "unittest-load", "go-v-compile"])(
    "in %s, a file that does not load is no test",
    (name) => expect(countTests(output(name))).toEqual({ ran: 0, failed: 0 }),
  );

  test.each(["tsc", "eslint", "biome", "ruff", "make-gcc", "cargo-compile", "mocha-load", "npm-missing-script"])(
    "%s counts nothing",
    (name) => expect(countTests(output(name))).toBeNull(),
  );

  test("go without -v counts packages", () => {
    expect(countTests(output("go"))).toEqual({ ran: 2, failed: 2, unit: "package" });
    expect(countTests(output("go-compile"))).toEqual({ ran: 1, failed: 0, unit: "package" });
    expect(countTests(output("go-pass"))).toEqual({ ran: 2, failed: 0, unit: "package" });
  });

  test.each(["node20-load-tap", "node22-load-spec"])(
    "%s counts a file that has no tests, as the runner does",
    (name) => {
      expect(countTests(output(name))).toEqual({ ran: 3, failed: 2 });
    },
  );

  test.each(names.filter((name) => name.endsWith("-broken")))("fixing %s does not lower the count", (name) => {
    const before = countTests(output(name));
    const after = countTests(output(name.replace(/broken$/, "fixed")));
    expect(before.failed).toBeGreaterThan(0);
    expect(after.failed).toBe(0);
    expect(after.ran).toBeGreaterThanOrEqual(before.ran);
  });

  test("interleaved tasks are read apart", () => {
    const [first, second] = [output("jest").split("\n"), output("vitest").split("\n")];
    const mixed = second.flatMap((line, index) => [`[0] ${first[index] ?? ""}`, `[1] ${line}`]);
    expect(countTests(mixed.join("\n"))).toEqual({ ran: 8, failed: 6 });
  });
});

describe("failureOf", () => {
  test.each([
    ["node20-tap", "cart > adds prices (/project/cart.test.js:3)", "-1 !== 5"],
    ["node20-spec", "adds prices (/project/cart.test.js:3)", "-1 !== 5"],
    ["node22-spec", "adds prices (/project/cart.test.js:3)", "-1 !== 5"],
    ["node20-load-tap", "a.test.js", "Cannot find module './missing.js'"],
    ["node22-load-spec", "a.test.js", "Cannot find module './missing.js'"],
    ["jest", "cart › adds prices (cart.test.js:4)", "Expected: 5\n  Received: -1"],
    ["jest-load", "load.test.js", "Cannot find module './missing.js'"],
    ["vitest", "hook.test.js > db (hook.test.js:1)", "no database"],
    ["mocha", "cart > adds prices (test/cart.js:4)", "-1 !== 5"],
    ["mocha-load", "Cannot find module './missing.js'", "/project/load.js:1"],
    ["pytest", "test_adds (test_cart.py:13)", "assert -1 == 5"],
    ["pytest-q", "test_adds (test_cart.py:13)", "assert -1 == 5"],
    ["pytest-qq", "test_cart.py::test_adds", "assert -1 == 5"],
    ["pytest-qq-subtests-broken", "test_each", "'1' is not false"],
    ["pytest-load", "test_a.py:1", "No module named 'missing'"],
    ["unittest", "(/project/cart.py:5)", "KeyError: 'items'"],
    ["cargo", "adds (src/lib.rs:3)", "left: -1\n   right: 5"],
    ["cargo-nocapture", "adds (src/lib.rs:3)", "left: -1\n   right: 5"],
    ["cargo-compile", "cannot find value `c`", "src/lib.rs:1:43"],
    ["go", "TestAdds/small", "cart_test.go:5: got -1, want 5"],
    ["go-v", "TestAdds/small", "cart_test.go:5: got -1, want 5"],
    ["go-panic-broken", "TestA/sub (/project/a_test.go:3)", "panic: boom"],
    ["go-compile", "does not build", "cart/cart.go:2:39: undefined: c"],
    ["turbo", "clicks (a.test.js:1)", "Expected: 2"],
    ["tsc", "a.ts(1,7)", "not assignable"],
    ["eslint", "/project/a.js", "'b' is not defined"],
    ["biome", "a.js:2:1", "debugger statement"],
    ["ruff", "I001", "a.py:1:1"],
    ["make-gcc", "a.c:1:20", "undeclared"],
    ["npm-missing-script", "Missing script", "tset"],
    ["vitest-none", "No test files found", "code 1"],
  ])("%s starts with %s", (name, first, detail) => {
    expect(failureOf(output(name)).split("\n")[0]).toContain(first);
    expect(onScreen(output(name))).toContain(detail);
  });

  test.each(names)("%s has no passing test, internal frame or boilerplate", (name) => {
    expect(failureOf(output(name))).not.toMatch(
      /error.?on.?failure|not yet|node:internal|node_modules\/\w|testing\.go|\/rustc\/|npm error (?:code|A complete)/i,
    );
  });

  test("finds test 8 of 157", () => {
    expect(failureOf(tap(157, (number) => number === 8))).toBe("✖ handles error 8 without failing\n  wrong total");
  });

  test("gives a few failures in full, then names, then a number", () => {
    const text = failureOf(tap(500, () => true));
    expect(text.length).toBeLessThanOrEqual(3000);
    expect(text.match(/wrong total/g)).toHaveLength(5);
    expect(text.match(/^✖/gm).length + Number(text.match(/\nand (\d+) more$/)[1])).toBe(500);
  });

  test("tests that fail alike in Vitest share their message", () => {
    expect(failureOf(output("vitest"))).toContain("each > one (hook.test.js:2)\n  Error: no file");
  });

  test("prefers a later step's error to what passing tests logged", () => {
    const text = `Error: expected by a test\n${output("jest-hooks-fixed")}ERROR: Coverage for lines (96%) is too low\n`;
    expect(failureOf(text)).toBe("ERROR: Coverage for lines (96%) is too low");
  });

  test("without an error line, gives the end first", () => {
    const steps = Array.from({ length: 100 }, (_, index) => `step ${index}`).join("\n");
    expect(onScreen(`${steps}\n3 files differ\n`)).toContain("3 files differ");
    expect(failureOf("")).toBe("");
  });
});

describe("cannotRun", () => {
  test.each([
    [127, "sh: 1: jest: not found"],
    [126, "bash: ./check.sh: Permission denied"],
    [1, output("npm-missing-script")],
    [254, "npm error enoent Could not read package.json: Error: ENOENT: no such file or directory"],
    [1, "Error: ERR_PNPM_NO_SCRIPT\n\n  × Missing script: tset"],
    [1, 'Error: ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\n\n  × Command "nosuch" not found'],
    [1, "Error: ERR_PNPM_NO_IMPORTER_MANIFEST_FOUND"],
    [1, 'yarn run v1.22.22\nerror Command "tset" not found.'],
    [1, 'error Couldn\'t find a package.json file in "/project"'],
    [1, 'error: Script not found "nosuch"'],
    [2, "make: *** No rule to make target 'tset'.  Stop."],
    [2, "make: *** No targets specified and no makefile found.  Stop."],
    [2, `${output("jest-hooks-fixed")}make: *** No rule to make target 'e2e'.  Stop.`],
    [2, "sh: 0: cannot open x.sh: No such file"],
    [1, output("node-missing-entry")],
    [1, "Could not find '/project/x.js'"],
    [2, "/usr/bin/python: can't open file '/project/x.py': [Errno 2] No such file or directory"],
    [1, "/usr/bin/python: No module named pytest"],
    [4, `${output("pytest-none")}ERROR: file or directory not found: nope.py`],
    [101, "error: could not find `Cargo.toml` in `/project` or any parent directory"],
    [1, "# ./...\npattern ./...: directory prefix . does not contain main module or its selected dependencies"],
  ])("case %#, exit %i, could not start", (code, text) => expect(cannotRun(code, text)).toBe(true));

  test.each(names.filter((name) => !["npm-missing-script", "node-missing-entry"].includes(name)))(
    "%s did start",
    (name) => expect(cannotRun(1, output(name))).toBe(false),
  );

  test("a test may print a launcher's words", () => {
    expect(cannotRun(1, output("npm-missing-script") + output("node22-spec"))).toBe(false);
    expect(cannotRun(1, `${output("npm-missing-script")}${output("jest-hooks-fixed")}Coverage is too low`)).toBe(false);
  });

  test("127 from Mocha is a number of failures", () => expect(cannotRun(127, output("mocha"))).toBe(false));

  test("a target that lacks a file did start", () => {
    expect(cannotRun(2, "make: *** No rule to make target 'gone.c', needed by 'needs'.  Stop.")).toBe(false);
  });
});

test.each(names)("%s reads the same with CRLF", (name) => {
  const crlf = output(name).replaceAll("\n", "\r\n");
  expect([countTests(crlf), failureOf(crlf)]).toEqual([countTests(output(name)), failureOf(output(name))]);
});

// Work that grew with the square of the size would not end within the test's time limit.
test.each([
  ["one line", "1 "],
  ["blank lines", "\n"],
  ["long frames", `    at ${"(a:1 ".repeat(200)}\n`],
  ["every runner", names.map(output).join("")],
])("reads 8 MB of %s", (_, piece) => {
  const text = piece.repeat(8e6 / piece.length);
  countTests(text);
  cannotRun(1, text);
  expect(failureOf(text).length).toBeLessThanOrEqual(3000);
});
