// What looked like a proof and binds nothing. Each entry costs a review, so a plain objective must give none.
import { clip } from "../format.ts";
import { CHECK_MARK, isRequired, type Passage, proseOf, type Verdict } from "./checks.ts";
import { either } from "./patterns.ts";
import { PASSES, SHOWS, VERIFIED_BY } from "./wording.ts";

const MOST_QUOTES = 10;
const LONGEST_QUOTE = 80;
const CLAUSE_END = /[,;。，]|[.!?](?: |$)| [—–] | (?:and|or|but|while|until|so that) /;

const MEASURE = new RegExp(
  either(
    /\b(?:coverage|accuracy|score|recall|precision|pass rate|lighthouse)\b[^.,;\d]{0,40}\d[\d.]{0,6} ?%?/,
    /\b\d[\d.]{0,6} ?(?:%|x) (?:\w{1,20} )?(?:coverage|faster|smaller|fewer|less)\b/,
    /(?:\b(?:under|below|above|over|within|(?:less|fewer|more|faster) than|at (?:most|least))|[<>≤≥]=?) ?\d[\d.,]{0,8} ?(?:%|(?:ms|s|secs?|(?:milli)?seconds?|minutes?|[kmg]i?b|fps|rps|lines)\b)/,
    /\b(?:reduce|cut|shrink|speed up|lower)\b[^.,;\d]{0,40} (?:by|to) \d[\d.]{0,6} ?(?:%|x|ms|s|[kmg]b)/,
    /\b\d{1,4} (?:times|runs) in a row|\b\d{1,4} consecutive (?:runs|times)/,
  ),
  "gi",
);
const SUITE_PASSES =
  /\b(?:tests?|suites?|specs|ci|pipeline|build|lint(?:er)?|type-?check|checks|benchmarks?) (?:(?:must|should|still|all|is|are|be|stays?|go(?:es)?) ){0,3}(?:pass(?:es|ing)?|green|succeeds?|clean)\b/i;
/** The tests in general, for which any bound check may stand. */
const ALL_TESTS =
  /(?:^|\b(?:the|all|existing|failing|unit|whole|full|every|make|get|keep) )(?:test suite|tests?|suite)\b/i;
/** After "verified by X and", these start an instruction, and no second proof. */
const INSTRUCTION =
  /^(?:then|nothing|keep|do|don['’]t|never|stop|give up|tell|report|without|while|with|but|or|so|please|leave|not|no|which|it|thanks)\b/i;

const clauseAt = (text: string): string => text.slice(0, 200).split(CLAUSE_END)[0] ?? "";

function ofCommand(verdict: Verdict, { form, text }: Passage): string[] {
  const { after, checks, others, demand, start, end } = verdict;
  if (demand === "forbidden") return [];
  if (form === "fence") return isRequired(verdict) ? others.map((command) => `\`${command}\``) : [];
  const quote = text.slice(start, end) + clauseAt(after);
  if (checks.length > 0) {
    if (SHOWS.test(after) && !PASSES.test(after)) return [quote];
    return isRequired(verdict) ? others.map((command) => `\`${command}\``) : [];
  }
  // `ofVerifiedBy` quotes what follows "verified by".
  return others.length > 0 && (demand === "must-pass" || (demand !== "verified-by" && SHOWS.test(after)))
    ? [quote]
    : [];
}

/** The parts of each "verified by …" that hold no check. */
function ofVerifiedBy(prose: string): string[] {
  return [...prose.matchAll(VERIFIED_BY)].flatMap(({ 0: words, index }) => {
    const [sentence = ""] = prose.slice(index + words.length, index + words.length + 300).split(/[.!?](?: |$)|。/);
    const parts = sentence.split(/[,;]? (?:and|plus|as well as) |[,;] /).map((part) => part.trim());
    const instruction = parts.findIndex((part, at) => at > 0 && INSTRUCTION.test(part) && !part.includes(CHECK_MARK));
    return parts
      .slice(0, instruction < 0 ? undefined : instruction)
      .filter((part) => /[\p{L}\d]/u.test(part) && !part.includes(CHECK_MARK))
      .map((part) => `${words} ${part}`);
  });
}

function ofSuites(prose: string, hasChecks: boolean): string[] {
  // What comes before "verified by" is what its checks prove.
  if (hasChecks && prose.search(VERIFIED_BY) >= 0) return [];
  return prose
    .split(CLAUSE_END)
    .filter((clause) => SUITE_PASSES.test(clause) && !clause.includes(CHECK_MARK) && !clause.includes("`"))
    .filter((clause) => !(hasChecks && ALL_TESTS.test(clause)));
}

function ofPassage(passage: Passage, checks: ReadonlySet<string>): string[] {
  const { form, scope, isLabel, verdicts } = passage;
  const withheld = verdicts.flatMap((verdict) => verdict.withheld).filter((command) => !checks.has(command));
  const commands = [
    ...verdicts.flatMap((verdict) => ofCommand(verdict, passage)),
    ...withheld.map((command) => `\`${command}\``),
  ];
  if (form === "fence" || form === "output" || scope === "forbidden") return commands;
  const prose = proseOf(passage);
  const isCriterion = scope !== null && form !== "heading" && !isLabel;
  if (isCriterion && !prose.includes(CHECK_MARK)) return [prose];
  const measures = (prose.match(MEASURE) ?? []).filter((measure) => !measure.includes(CHECK_MARK));
  return [...ofVerifiedBy(prose), ...commands, ...ofSuites(prose, checks.size > 0), ...measures];
}

export function unboundIn(passages: Passage[], checks: ReadonlySet<string>): string[] {
  const quotes = passages
    .flatMap((passage) => ofPassage(passage, checks))
    .map((quote) => clip(quote.replace(/\s+/g, " ").trim(), LONGEST_QUOTE));
  return [...new Set(quotes)].slice(0, MOST_QUOTES);
}
