// How each language's runners declare a test and switch one off. Patterns see `Source.code`, where a string is "~~~".

import type { Language } from "./languages.ts";

/** A marker's test is the one declared next, the one that it stands in, or all those of the file. */
type Owner = "next" | "enclosing" | "file";

interface MarkerRule {
  pattern: RegExp;
  owner: Owner;
  view: "code" | "comments";
}

export interface Runner {
  /** A test or a group of them. The first group that matches is its name. */
  declaration: RegExp;
  markers: MarkerRule[];
}

const { raw } = String;

function declared(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"), "dgm");
}

function marker(owner: Owner, pattern: string, view: MarkerRule["view"] = "code"): MarkerRule {
  return { pattern: new RegExp(pattern, "gm"), owner, view };
}

const STRING = '"~*"';
const NO_RECEIVER = raw`(?<![\w$.])`;
const DOT = raw`\s*\.\s*`;

const JS_NAMES = "(?:test|it|describe|suite|context|specify)";
const JS_TEST = raw`${NO_RECEIVER}(?:(?:t|Deno|QUnit)\.)?[xf]?${JS_NAMES}`;
const JS_MODIFIERS = raw`(?:${DOT}(?:skip|only|todo|fixme|fails?|failing|concurrent|sequential|serial|parallel|shuffle|describe)){0,3}`;
const JS_TITLE = raw`(?:${STRING}|[\w$.]+(?=\s*,))`;
const JS_FUNCTION = raw`(?:async\b|function\b|\(|\w+\s*=>)`;
/** Up to a key of the options that follow a test's title. Any other object may well have a `skip`. */
const JS_OPTIONS = raw`${JS_TEST}${JS_MODIFIERS}\s*\(\s*(?:${JS_TITLE}\s*,\s*)?\{(?:[^{}]{0,300},)?\s*`;

const javascript: Runner = {
  declaration: declared(
    raw`${JS_TEST}${JS_MODIFIERS}\s*\(\s*(${JS_TITLE})`,
    // The second call of `test.each(rows)("title", …)`.
    raw`[)"]\(\s*(${STRING})\s*,`,
  ),
  markers: [
    // Called with a number, `it` is an iterator.
    marker(
      "enclosing",
      raw`${JS_TEST}${JS_MODIFIERS}${DOT}(?:skip|only|todo|fixme|fails?|failing|ignore)(?=${JS_MODIFIERS}\s*\((?!\s*\d))`,
    ),
    marker(
      "next",
      raw`${JS_TEST}${JS_MODIFIERS}${DOT}(?:skip|only|todo|fails|failing)${JS_MODIFIERS}${DOT}(?:each|for)\b`,
    ),
    marker("next", raw`${JS_TEST}${JS_MODIFIERS}${DOT}(?:skipIf|runIf|todoIf|if)\b`),
    // As in `const maybe = online ? test : test.skip`.
    marker("file", raw`(?<=[?:=] ?)(?:test|it|describe)\.skip\b(?!\s*[.(])`),
    marker("enclosing", raw`${NO_RECEIVER}x${JS_NAMES}(?=\s*\(\s*")`),
    marker("enclosing", raw`${NO_RECEIVER}f(?:it|describe)(?=\s*\(\s*${STRING}\s*,\s*${JS_FUNCTION})`),
    marker("next", raw`${NO_RECEIVER}(?:x${JS_NAMES}|fit|fdescribe)\.each\b`),
    marker(
      "enclosing",
      raw`${JS_OPTIONS}(?:skip|only|todo|fails|ignore|expectFailure)\b(?:\s*:(?!\s*(?:false|null|undefined|0)\b)\s*(?:${STRING}|[\w!.]*)|(?=\s*[,}]))`,
    ),
    marker("enclosing", raw`${NO_RECEIVER}(?:t|ctx|testInfo)\.(?:skip|todo|fixme)\(\s*(?:${STRING}\s*)?\)`),
    marker("enclosing", raw`${NO_RECEIVER}this\.skip\(\)`),
    // Vitest hands `skip` to the test's function.
    marker("enclosing", raw`${JS_TEST}\(\s*${STRING}\s*,\s*(?:async\s*)?\(\s*\{(?:[^{}]{0,100},)?\s*skip\b`),
  ],
};

const PYTHON_MARK = raw`(?:pytest\.)?mark\.(?:skip|skipif|xfail)\b`;
const python: Runner = {
  declaration: declared(raw`\b(?:def|class) +(\w+)`),
  markers: [
    marker("next", raw`@${PYTHON_MARK}|\bmarks ?= ?[[(]?${PYTHON_MARK}`),
    marker("next", raw`@(?:unittest\.)?(?:skip|skipIf|skipUnless|expectedFailure)\b`),
    marker("file", raw`\bpytestmark\b[^=\n]{0,40}=\s*(?:[[(][^\]]{0,300}?)?${PYTHON_MARK}`),
    marker("file", raw`^(?:\w+ *= *)?pytest\.(?:skip|importorskip)\b|\b__test__ *= *False`),
    marker("enclosing", raw`(?<=[ \t:])pytest(?<!^\w+ *= *pytest)\.(?:skip|xfail|importorskip)\b`),
    marker("enclosing", raw`\bself\.skipTest\b|\braise +(?:unittest\.)?SkipTest\b|\badd_marker\(${PYTHON_MARK}`),
  ],
};

const RSPEC_NAMES = "(?:it|specify|example|scenario|describe|context|feature|test)";
const ruby: Runner = {
  declaration: declared(raw`\b[xf]?${RSPEC_NAMES}[ (]+(${STRING}|[A-Z][\w:]*)`, raw`\bdef +(test_\w+)`),
  markers: [
    marker("enclosing", raw`(?<![\w.:])[xf]${RSPEC_NAMES}(?=[ (]+["A-Z]| +do\b| *\{)`),
    marker("enclosing", raw`^[ \t]*(?:skip|pending|omit)(?=[ \t]*\r?$|[ (]+"| +(?:if|unless)\b)`),
    marker(
      "enclosing",
      raw`\b${RSPEC_NAMES}[ (][^\n]{0,200}?, *(?::(?:skip|pending|focus)\b|(?:skip|pending|focus): *(?:true|${STRING}))`,
    ),
  ],
};

/** A method's name is followed by its body, and an annotation's is not. */
const METHOD = raw`\b(?:class|void|fun|func|function|def|Task) +(\w+|\x60[^\x60\n]{1,200}\x60)`;

export const RUNNERS: Partial<Record<Language, Runner>> = {
  javascript,
  python,
  ruby,
  rust: {
    declaration: declared(raw`\b(?:fn|mod) +(\w+)`),
    markers: [marker("next", raw`#\[\s*(?:cfg_attr\([^\]]{0,200},\s*)?ignore\b(?:\])?`)],
  },
  go: {
    declaration: declared(raw`^func +(?:\([^)\n]{0,100}\) *)?(\w+)`, raw`\bt\.Run\((${STRING})`),
    markers: [
      marker("enclosing", raw`(?:${NO_RECEIVER}(?:t|b|f|tb)|\.T\(\))\.Skip(?:f|Now)?(?=\((?!\d))`),
      marker("enclosing", raw`${NO_RECEIVER}[XPF](?:It|Describe|Context|When|Entry)(?=\(")`),
      marker("file", raw`//(?:go:build| ?\+build) [^\n]{0,100}?(?<![!\w])ignore\b`, "comments"),
    ],
  },
  jvm: {
    declaration: declared(METHOD),
    markers: [
      marker(
        "next",
        raw`@(?:org\.[\w.]{1,40}\.)?(?:Disabled\w*|Enabled(?:If|On|For)\w*|Ignore(?:If|Rest)?|PendingFeature)\b`,
      ),
      marker("next", raw`@Test\s*\([^)]{0,200}\benabled\s*=\s*false`),
      marker("enclosing", raw`\bassume(?:True|False|That)(?=\()|\bAssumptions\.abort\b|\bnew SkipException\b`),
    ],
  },
  dotnet: {
    declaration: declared(METHOD),
    markers: [
      marker("next", raw`(?<=[[,] ?)(?:Ignore|Explicit)(?=\]|\(")`),
      marker("next", raw`\b(?:Fact|Theory|InlineData|TestCase)\s*\([^)]{0,200}\b(?:Skip|Ignore)\s*=`),
      marker("enclosing", raw`\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\b|\bSkip\.If(?:Not)?\b`),
    ],
  },
  php: {
    declaration: declared(METHOD, raw`\b(?:it|test)\((${STRING})`),
    markers: [marker("enclosing", raw`\bmarkTest(?:Skipped|Incomplete)\b|(?<=\}\)\s{0,20})->(?:skip|todo|only)(?=\()`)],
  },
  swift: {
    declaration: declared(METHOD),
    markers: [
      marker("enclosing", raw`\bXCTSkip(?:If|Unless)?\b|\bXCTExpectFailure\b`),
      marker("next", raw`@(?:Test|Suite)\([^)]{0,200}\.disabled\b`),
    ],
  },
  elixir: {
    declaration: declared(raw`\b(?:test|describe) +(${STRING})`),
    markers: [
      marker("next", raw`@tag +(?::skip\b|skip:(?! *false))`),
      marker("file", raw`@(?:module|describe)tag +(?::skip\b|skip:(?! *false))`),
    ],
  },
  dart: {
    declaration: declared(raw`\b(?:test|testWidgets|group)\(\s*(${STRING})`),
    markers: [marker("enclosing", raw`(?<=\},\s{0,20})skip: *(?:true|${STRING})`), marker("file", raw`@Skip\b`)],
  },
  c: {
    declaration: declared(raw`\bTEST(?:_[FP]|_CASE)?\(([^)]{1,200})\)`),
    markers: [marker("enclosing", raw`\bGTEST_SKIP\b|\bDISABLED_(?=\w+(?:, *\w+)?\) *\{)|\bTEST_IGNORE\w*`)],
  },
  shell: {
    declaration: declared(`@test +(${STRING})`),
    markers: [marker("enclosing", raw`^[ \t]*skip(?=[ \t]*\r?$| +")`)],
  },
};
