import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCount, parseDollars, parseDuration } from "../../machines/rules/amounts.ts";
import { clip, formatCost, formatDuration, formatTokens } from "../../machines/rules/format.ts";
import { parseGoalOptions } from "../../machines/rules/goal-options.ts";
import { unquote, wordsOf } from "../../machines/rules/words.ts";
import { attempt, runs, soup } from "./runs.ts";

const check = (...property) => fc.assert(fc.property(...property), runs(1000));
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
const count = fc.integer({ min: 1, max: 2_000_000_000 });

test("a count reads the same however it is written", () =>
  check(count, (n) => {
    const grouped = n.toLocaleString("en");
    const forms = [`${n}`, grouped, grouped.replaceAll(",", "_"), `${n / 1000}k`, `${(n / 1e6).toFixed(6)} M`];
    expect(forms.map(parseCount)).toEqual(forms.map(() => n));
  }));

test("an amount that we print can be typed back", () =>
  check(count, (n) => {
    expect(parseCount(formatTokens(n)) / n).toBeCloseTo(1, 1);
    expect(parseDollars(formatCost(n / 100))).toBe(n / 100);
    const slack = n < 3600_000 ? 1000 : 60_000;
    expect(Math.abs(parseDuration(formatDuration(n)) - n)).toBeLessThanOrEqual(slack);
  }));

test("a duration is the sum of its parts", () =>
  check(
    fc.nat(99),
    fc.nat(99),
    fc.nat(99),
    fc.constantFrom(["h", "m", "s"], [" hours ", " min ", " seconds"], ["H ", "M ", "S"]),
    (h, m, s, units) => {
      expect(parseDuration([h, m, s].map((part, at) => part + units[at]).join(""))).toBe(
        ((h * 60 + m) * 60 + s) * 1000,
      );
    },
  ));

test("any text gives a finite amount or none, and a decimal comma is never read as thousands", () =>
  check(soup(..."0159,._-$kMhms e", "0,500", "500", "9".repeat(200)), (text) => {
    for (const amount of [parseCount(text), parseDollars(text), parseDuration(text)]) {
      if (amount === null) continue;
      expect(amount >= 0 && Number.isFinite(amount)).toBe(true);
      expect(text).not.toMatch(/^\$?0\d*,|,\d\d?(?!\d)/);
    }
  }));

test("the words of a line are all of it but the spaces, and quoting any text makes it one word", () =>
  check(soup(..."\"'`“”\\= \na", "--check"), (line) => {
    const words = wordsOf(line);
    expect(
      words
        .map(({ text }) => text)
        .join("")
        .replace(/\s/g, ""),
    ).toBe(line.replace(/\s/g, ""));
    for (const { text, start } of words) expect(line.startsWith(text, start)).toBe(true);
    expect(wordsOf(quoted(line)).map(({ text }) => unquote(text))).toEqual([line]);
  }));

const PROSE = [
  "Fix",
  "the",
  "cart's",
  "users'",
  "'90s",
  '5"',
  '"total"',
  '"',
  "`a b`",
  "20",
  "3 days",
  "m",
  "k",
  "é😀",
  "-",
  "—",
  "a=b",
  "\nThen",
];
const objective = fc.array(fc.constantFrom(...PROSE), { maxLength: 6 }).map((words) => ["Mend", ...words].join(" "));
const command = soup(..."\\|&$ ", "'a b'", '"a b"', "CI='1' ", "true", "--turns 3", "é", "\n").map((text) =>
  `run ${text}`.trim(),
);
const on = fc.constant(true);
const options = fc
  .record(
    {
      turns: count,
      tokens: count,
      cost: count,
      time: count,
      check: command,
      fresh: on,
      "no-review": on,
      "tests-may-change": on,
    },
    { requiredKeys: [] },
  )
  .chain((given) => fc.shuffledSubarray(Object.entries(given), { minLength: Object.keys(given).length }));

test("options at either end are read exactly, and the objective between them is untouched", () =>
  check(
    objective,
    options,
    fc.nat(6),
    fc.constantFrom(" ", "="),
    fc.constantFrom(" ", "\n", " \r\n"),
    (text, given, split, equals, gap) => {
      const written = given.map(([name, value]) =>
        value === true
          ? `--${name}`
          : `--${name}${equals}${{ check: quoted(`${value}`), time: `${value}s` }[name] ?? value}`,
      );
      const {
        time,
        check,
        fresh,
        "no-review": noReview,
        "tests-may-change": testsMayChange,
        ...limits
      } = Object.fromEntries(given);
      expect(parseGoalOptions([...written.slice(0, split), text, ...written.slice(split)].join(gap))).toEqual({
        text,
        checks: check && [{ command: check, unquoted: false }],
        fresh,
        review: noReview && "never",
        testsMayChange,
        limits: { ...limits, ms: time && time * 1000 },
      });
    },
  ));

test("any line gives options, or an error that names one", () =>
  check(
    soup(
      " ",
      " ",
      "\n",
      '"',
      "'",
      "=",
      "—",
      "--",
      "--turns",
      "--check",
      "--time",
      "--fresh",
      "--review",
      "--no-review",
      "--constructor",
      "--turn",
      "5",
      "0",
      "h",
      "npm",
      "Work",
    ),
    (line) => {
      const options = attempt(() => parseGoalOptions(line));
      if (options instanceof Error) return void expect(String(options)).toMatch(/^Error: .*--/);
      expect(line).toContain(options.text);
      for (const limit of Object.values(options.limits)) expect(limit).toBeGreaterThan(0);
    },
  ));

test("a clipped text fits, and is cut between characters", () =>
  check(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 12 }), (text, length) => {
    const clipped = clip(text, length);
    expect([clipped.length <= length, clipped.isWellFormed(), text.startsWith(clipped.replace(/…$/, ""))]).toEqual([
      true,
      true,
      true,
    ]);
  }));
