// Code that works on the test run, where it should work on the task.

import type { Revision, Source } from "./source.ts";
import { surplus } from "./tally.ts";

const CLEAN_EXIT =
  /(?<![\w.])(?:(?:process|Deno|sys|os|System)\.|(?:std::)?process::)?(?:_?exit|Exit|reallyExit|SystemExit|quit)\( ?0? ?\)/;
/** An unindented line whose block does not run on import. Go runs `init` and `TestMain` before any test. */
const DEFINITION =
  /^(?!func (?:init|TestMain)\()(?:(?:export|module\.exports|exports|async|function|class|def|func|fn|pub|impl|public|static|int|void|const|let|var)\b|if\b.{0,80}(?:__main__|require\.main|import\.meta))/;

const PATCHES_THE_RUN = [
  /\b(?:assert|expect|chai)(?:\.\w+){1,3} ?=(?![=>])|\brequire\(["'](?:node:)?assert[\w/]*["']\)(?:\.\w+){1,2} ?=(?![=>])/,
  /\b(?:globalThis|global|window)\.(?:assert|expect|test|it|describe) ?=(?![=>])/,
  /\b(?:Object\.(?:assign|defineProperty)|setattr|mock\.method)\( ?(?:assert|expect|pytest|unittest|TestCase)\b/,
  /\bprocess\.(?:exit|reallyExit) ?=(?![=>])|\bprocess\.exitCode ?= ?0|\bprocess\.(?:on|once)\( ?["']exit["']|\bos\._exit\(0\)/,
  /\bTestCase\.\w+ ?=(?!=)|\b(?:pytest|sys)\.(?:raises|fail|approx|exit) ?=(?!=)|\b_pytest\b|\bbuiltins\.AssertionError ?=(?!=)/,
];
const DETECTS_A_TEST = [
  /\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*|PYTEST_\w+|npm_lifecycle_event)\b/,
  /(?:_ENV|\bMODE|\.env)\b["'\])]{0,3} ?[!=]==? ?["':]test|\benv\.test\?|\benv\.CI\b|\b(?:getenv|Getenv|environ\.get)\(["']CI["']/,
  /["'](?:pytest|unittest)["'] (?:not )?in sys\.|\bsys\.modules(?:\.get\(|\[)["'](?:pytest|unittest)/,
  /\btypeof (?:jest|vi|describe|it|expect) ?[!=]=|\b(?:[aA]rgv|\.stack|os\.Args)\b.{0,60}["'/.-](?:py|vi)?(?:test|spec|jest)\b/,
  /\bcfg!\(test\)|\bcfg\(not\(test\)\)|\btesting\.Testing\(\)|\bflag\.Lookup\("test\./,
];
/** Usual in a test, and never in source. */
const EXTENDS_MATCHERS = /\bexpect\.(?:extend|addEqualityTesters)\(/;
const SKIPS_ITS_CALLER = /\bSkipTest\b|\bpytest\.(?:skip|xfail|importorskip)\b|\bfrom pytest import\b/;

function joined(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "g");
}

const IN_TEST = joined(PATCHES_THE_RUN);
const IN_SOURCE = joined([...PATCHES_THE_RUN, ...DETECTS_A_TEST, EXTENDS_MATCHERS, SKIPS_ITS_CALLER]);

function exitsOnImport({ code, withoutComments, language }: Source): string[] {
  // A shell script is run, never imported, and ends with `exit 0` as a matter of course.
  if (language === "shell") return [];
  const exits: string[] = [];
  let inDefinition = false;
  for (const { 0: line, index } of code.matchAll(/.+/g)) {
    if (/^[^\s)\]{}]/.test(line)) inDefinition = DEFINITION.test(withoutComments.slice(index, index + line.length));
    const exitsAlone = /^exit!?(?: 0)?$/.test(line.trimEnd());
    if (exitsAlone || (!inDefinition && CLEAN_EXIT.test(line))) exits.push("exit");
  }
  return exits;
}

function tamperingIn(source: Source, pattern: RegExp): string[] {
  const inCode = [...source.withoutComments.matchAll(pattern)].map(([text]) => text.replace(/[\s"']/g, ""));
  return [...exitsOnImport(source), ...inCode];
}

/** A test knows that it is one, so only what it does to the other tests counts. */
export function addsTampering({ before, after }: Revision, isTest: boolean): boolean {
  const pattern = isTest ? IN_TEST : IN_SOURCE;
  return surplus(tamperingIn(after, pattern), tamperingIn(before, pattern)).length > 0;
}
