import { expect, test } from "vitest";
import { checkIn, planPath, slugOf, stepsOf, titleOf } from "../../machines/rules/plan-text.ts";

test.each([
  ["Fix the café's ../../menu!", "fix-the-cafe-s-menu"],
  ["修复购物车 合计", "修复购物车-合计"],
  ["Новый отчёт", "новый-отчёт"],
  ["हिन्दी योजना", "हिन्दी-योजना"],
  ["장바구니 バグ", "장바구니-バグ"],
  ["🛒 ❤️ ?!", "plan"],
])("the slug of %s keeps its words", (text, slug) => expect(slugOf(text)).toBe(slug));

test("a name is in UTC, and fits a file system in any script", () => {
  expect(planPath(Date.UTC(2026, 7, 5, 13, 27, 51), "Save")).toBe(".pi/plans/2026-08-05-132751-save.md");
  expect(Buffer.byteLength(planPath(0, "𠮷".repeat(200)))).toBeLessThan(255);
});

test.each([
  ["a bare list", "1. A\n2) **B**\n   1. nested"],
  ["the Steps section alone", "## Found\n1. no\n## Implementation steps\r\n1. A\r\n2. B\r\n## Verify\n1. no"],
  ["numbered headings", "## Steps\n### Step 1: A\n1. no\n### 2. B"],
  [
    "Steps, not other steps",
    "# Add signup steps\n## Reproduction steps\n1. no\n## Steps to reproduce\n1. no\n## Steps (in order)\n1. A\n2. B",
  ],
  ["a section with a bold heading", "**Found**\n1. no\n\n**Steps:**\n1. A\n2. B\n\n**Verify**\n1. no"],
  ["bold lines", "## Steps\n**Phase one**\n**Step 1 — A**\n**2.** B"],
  ["prose, not code", "1. A\n```sh\n# Steps\n1. no\n```\n2. [ ] B"],
])("steps come from %s", (_name, content) => expect(stepsOf(content)).toEqual(["A", "B"]));

test("the title is the first line without its marks", () => expect(titleOf("\n# Plan: Fix it\nText")).toBe("Fix it"));

test("a step keeps the stars that are not emphasis", () =>
  expect(stepsOf("1. **Drop** `**kwargs` in src/**/*.py")).toEqual(["Drop `**kwargs` in src/**/*.py"]));

test.each([
  ["`npm test`", "npm test"],
  ["```sh\nnpm test\n```\n", "npm test"],
  ["`which node` test.js `ls`", "`which node` test.js `ls`"],
  ["None", null],
  ["N/A", null],
  [" ", null],
])("the check in %j is %j", (given, check) => expect(checkIn(given)).toBe(check));
