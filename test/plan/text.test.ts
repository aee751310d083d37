import { expect, test } from "vitest";
import { planPath, slugOf, stepsOf, titleOf } from "../../machines/rules/plan-text.ts";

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
  ["prose, not code", "1. A\n```sh\n# Steps\n1. no\n```\n2. [ ] B"],
])("steps come from %s", (_name, content) => expect(stepsOf(content)).toEqual(["A", "B"]));

test("the title is the first line without its marks", () => expect(titleOf("\n# Plan: Fix it\nText")).toBe("Fix it"));
