// Whether passing the checks is all that an objective asks. A wrong "yes" skips the review, so doubt means "no".
import { CHECK_MARK, type Passage, proseOf } from "./checks.ts";
import { setOf } from "./patterns.ts";

/** An objective made only of these words says nothing but that its commands must pass. */
const ONLY_PASSING = setOf(`
  please pls plz thanks thx can could you just currently red
  make get keep ensure sure fix fixing repair work working going iterate run running until till so that when
  the all both each and then again now still it them they is are be must should has have needs need to with in a
  failing broken test tests errors error failures code status exit exits 0 zero no done
  pass passes passing green happy clean cleanly succeed succeeds successfully comes out goes fails returns
`);
const SAYS_PASS =
  /\b(?:fix|repair|happy|pass(?:es|ing)?|green|clean(?:ly)?|succeeds?|(?:exits?|returns|code|status) (?:0|zero))\b/i;
/** Limits, which ask for no work. */
const LIMIT = /\b(?:or )?(?:stop|give up) after \d+ (?:turns|tries|attempts|rounds)|\b(?:do not|don['’]t) stop\b/gi;

/** More than this is a task with several parts, whatever verifies it. */
const MOST_SENTENCES = 3;
const MOST_CHARACTERS = 400;

/** Work that is asked for after the checks were given is not what they verify. */
const FURTHER_WORK = /\b(?:then|also|afterwards?|after that|next|finally|additionally),? \p{L}/iu;

/** A clause that starts so limits the work or goes on about the checks. Any other asks for more. */
const ADDS_NO_WORK = new RegExp(
  `^(?:(?:but|or|and|please) )*(?:$|${CHECK_MARK}|(?:do not|don['’]?t|never|no|not|nothing|only|without|while|keep|leave|stop|give up|thanks|pls|please$|which|it|both|all)\\b)`,
  "i",
);

function asksForMore(afterChecks: string): boolean {
  const [, ...clauses] = afterChecks.split(/[.!?,;](?: |$)|\n| and | plus /);
  return FURTHER_WORK.test(afterChecks) || clauses.some((clause) => !ADDS_NO_WORK.test(clause.trim()));
}

function saysOnlyPass(prose: string): boolean {
  const words =
    prose
      .replace(LIMIT, "")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  return SAYS_PASS.test(prose) && words.every((word) => ONLY_PASSING.has(word));
}

function isOneTask(passages: Passage[]): boolean {
  const work = passages.filter(({ scope, form }) => scope === null && form !== "fence");
  const prose = work.map(proseOf).join("\n");
  const sentences = prose.split(/[.!?] |\n/).filter((sentence) => /\p{L}/u.test(sentence));
  const hasSteps = work.filter(({ form }) => form === "item").length > 1 || /(?:^|\s)\(?2[.)] /.test(prose);
  const afterChecks = prose.includes(CHECK_MARK) ? prose.slice(prose.lastIndexOf(CHECK_MARK) + 1) : "";
  return (
    !hasSteps && !asksForMore(afterChecks) && sentences.length <= MOST_SENTENCES && prose.length <= MOST_CHARACTERS
  );
}

export function asksOnlyForChecks(passages: Passage[]): boolean {
  const verdicts = passages.flatMap((passage) => passage.verdicts);
  if (verdicts.some(({ demand, checks }) => demand === "verified-by" && checks.length > 0)) return isOneTask(passages);
  // A folder that went into a check is part of its command.
  const hasFolder = verdicts.some(({ checks }) => checks[0]?.startsWith("cd "));
  const prose = passages.map(proseOf).join("\n");
  const folder = new RegExp(`(?<=${CHECK_MARK}(?: pass(?:es)?)?) in \\S+`, "g");
  return saysOnlyPass(hasFolder ? prose.replace(folder, "") : prose);
}
