import fc from "fast-check";
import { parse } from "unbash";
import { expect, test } from "vitest";
import { judgeCommand } from "../../effects/guard/rules/index.ts";
import { parseKey, parseStep, quoted } from "../../machines/rules/computer.ts";
import { planPath, stepsOf, titleOf } from "../../machines/rules/plan-text.ts";
import { visible } from "../../machines/rules/visible.ts";
import { attempt, runs, soup } from "./runs.ts";

const check = (...property) => fc.assert(fc.property(...property), runs(1000));
const oneOf = fc.constantFrom;
const anyText = fc.oneof(
  fc.string({ unit: "binary", size: "medium" }),
  soup("../", "\\", "\0", "\x1b[2J", "\u202e", "\r", "\n", "\ud800", "𠀀".repeat(30), "é"),
);

test("any task gives a plan a portable file name inside .pi/plans", () =>
  check(anyText, (task) => {
    const path = planPath(0, task);
    expect(path).toMatch(/^\.pi\/plans\/[\p{L}\p{N}\p{M}-]+\.md$/u);
    expect(Buffer.byteLength(path)).toBeLessThan(255);
  }));

test("a plan's title and steps are found among sub-lists and code, however the file was saved", () => {
  const step = fc.tuple(
    oneOf("Round to cents.", "Run `npm test`", "2 tests"),
    oneOf("", "\n   1. A detail", "\n```\n1. Code\n# Steps\n```", "\n"),
  );
  check(
    fc.array(step, { minLength: 1, maxLength: 12 }),
    oneOf("\n", "\r\n", "  \n"),
    oneOf("", "\ufeff"),
    (steps, lineEnd, mark) => {
      const list = steps.map(([text, below], index) => `${index + 1}. ${text}${below}`).join("\n");
      const plan =
        `${mark}# Mend the cart\n\n## Found\n\n1. A fact\n\n## Steps\n\n${list}\n\n## Verify\n\n1. Look\n`.replaceAll(
          "\n",
          lineEnd,
        );
      expect([titleOf(plan), stepsOf(plan)]).toEqual(["Mend the cart", steps.map(([text]) => text)]);
    },
  );
});

test("text shown for approval holds no control of a terminal", () =>
  check(anyText, (text) => {
    expect(visible(text).replaceAll("\n", "") + quoted(text)).not.toMatch(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u);
  }));

test("/computer types any text exactly, and refuses a bad line or key in words", () =>
  check(
    fc.nat(),
    fc.string({ minLength: 1 }),
    soup("key ", "click ", "1", "ctrl", "+", "f1", "up", "constructor", " "),
    (element, text, line) => {
      expect(parseStep(`type ${element} ${text}`)).toEqual({ action: "type", element, text });
      for (const result of [attempt(() => parseStep(line)), attempt(() => parseKey(line))])
        if (result instanceof Error) expect(String(result)).toMatch(/^Error: (Usage|.* is not a key)/);
    },
  ));

test("the guard judges any line, and blank lines around it change nothing", () => {
  const place = { cwd: "/home/user/shop", home: "/home/user", agentDir: "/home/user/.pi/agent" };
  check(
    soup("echo ", "cat ", ".env", "a", "constructor ", "$(", "x=", "$x", "if ", "; fi", ..." \"'`(){}|&;<>#"),
    (line) => {
      const [bare, padded] = [line, `\n ${line} \n\n`].map((text) => judgeCommand(text, place).verdict);
      // After an open quote the blank lines are part of a word, and all that is sure is that the line is stopped.
      if (parse(line).errors?.length) expect([bare, padded]).not.toContain("allow");
      else expect(padded).toBe(bare);
    },
  );
});
