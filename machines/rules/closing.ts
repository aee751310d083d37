/** How an answer ends: the whole work is done, the user must decide something, or neither. */
export type Closing = "done" | "question" | "open";

const END = "(?:done|complete|completed|finished)";
const WHOLE = "(?:task|work|job|request|goal|implementation|project|feature|fix|migration|refactor(?:ing)?)";
const COPULA = "(?:\\s+(?:is|are|was|were|has been|have been)|'s)?(?:\\s+(?:now|all|fully|already|successfully))*";

const DONE = [
  `^(?:(?:ok(?:ay)?|yes|great),?\\s+)?(?:(?:all|i'm|i am|we're|we are|it's|it is|that's)\\s+)*(?:now\\s+)?${END}(?:\\s+now)?\\s*(?:$|[,;—–-])`,
  `(?:^|[,;:—–]\\s*|\\b(?:and|so)\\s+)(?:everything(?: you (?:asked for|requested))?|(?:(?:the|your|this)\\s+)?(?:(?:whole|entire|requested|original)\\s+)?${WHOLE}|all(?: of)?(?: the)?(?: (?:requested|remaining|\\d+|two|three|four|five))? (?:work|tasks|steps|changes|items|requirements))${COPULA}\\s+${END}\\b`,
  `\\bi(?:'ve| have)? (?:now )?(?:completed|finished) (?:everything|all(?: of)?(?: the)?(?: requested)? (?:work|tasks|steps|changes)|(?:the|your) (?:(?:whole|entire|requested) )?${WHOLE})\\s*(?:$|[,:;])`,
].map((source) => new RegExp(source));

const NOTHING_LEFT =
  /\b(?:nothing (?:else |more |further )?(?:is )?(?:left|remains|remaining|to do)|no (?:further|more|remaining) (?:work|steps|tasks|actions?|changes)(?: (?:is|are))? ?(?:needed|required|remains?|left|to do|$))/;
const HEDGED =
  /\b(?:not|never|almost|nearly|partly|partially|mostly|half|until|once|when|if|after|before|except|but|so far|for now)\b|n't\b|\b(?:for|in|on|of|with) (?:this|that|the (?:first|second|third|current)) \w+|\b(?:step|phase|part|stage|task) \d/;
const MORE_TO_DO =
  /\b(?:next(?:,|:| up\b| i\b| step)|now (?:i'll|i will|on to|moving)|i(?:'ll| will) (?:now|next|continue)|moving on|still (?:need|have|fail|to do)|(?<!\b(?:no|nothing)(?: else| more| left)? )(?:remaining(?: \w+)?(?::|$)|(?:todo|to do|pending):)|let me (?!know)|(?<!\b(?:no \w+|none|nothing) )(?:is|are) (?:still )?failing|not (?:yet )?(?:done|finished|complete)|(?:\d+|some|two|three) \w+ remain)/;

/** As in "3 of 10" or "3/10". */
const isPartial = (sentence: string): boolean =>
  [...sentence.matchAll(/\b(\d+)(?:\/| of | out of )(\d+)\b/g)].some(([, done, all]) => Number(done) < Number(all));

const GO_AHEAD =
  /\b(?:shall|should|may|can|want|like|ready|ok(?:ay)?)\b.*\b(?:continue|proceed|go on|go ahead|carry on|keep going|move on|next (?:step|one|file|part))\b|^(?:continue|proceed|go on|keep going)\b/;
const HIGH_IMPACT =
  /\b(?:delet|drop|remov|push|deploy|publish|commit|merg|releas|overwrit|wip|prod\b|production|rm\b|reset|truncat)\w*/i;
const ASKS_TO_CHOOSE =
  /\b(?:please (?:choose|pick|confirm|decide|provide|specify|clarify)|(?:let me know|tell me) (?:which|whether|what|how you)|i need (?:your|you to)|(?:waiting for|awaiting) your)\b/;
const PLEASANTRY = /\b(?:anything else|any (?:other |more )?questions)\b/;

function isRealQuestion(sentence: string, before = ""): boolean {
  if (ASKS_TO_CHOOSE.test(sentence)) return true;
  if (!/[?？]$/.test(sentence) || PLEASANTRY.test(sentence)) return false;
  // A nudge must never pass for a choice, or for consent to something that needs it.
  return !GO_AHEAD.test(sentence) || /\b(?:or|which)\b/.test(sentence) || HIGH_IMPACT.test(`${before} ${sentence}`);
}

function saysDone(sentence: string): boolean {
  const statement = sentence.replace(/[.!\s]+$/, "");
  if (/[?？]$/.test(statement) || HEDGED.test(statement)) return false;
  return NOTHING_LEFT.test(statement) || DONE.some((pattern) => pattern.test(statement));
}

/** Reads English only; in other languages the model reports through `goal_update`. */
export function closingOf(answer: string): Closing {
  const sentences = answer
    // Before the cut, which could otherwise take a block's opening fence.
    .replace(/```[\s\S]*?```|^```[\s\S]*|`[^`\n]*`/gm, (code) => `code ${HIGH_IMPACT.exec(code)?.[0] ?? ""}`.trim())
    .slice(-4000)
    .replace(/^\s*>.*$/gm, "")
    .replace(/[*_#✅✓✔🎉]/gu, "")
    .replaceAll("’", "'")
    .toLowerCase()
    .split(/(?<=[.!?？。])\s+|\n+/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
  // Listed options may follow their question, and a ticked list item is about one step only.
  const prose = sentences.filter(
    (sentence, index) => !/^(?:[-•]|\w[.)])(?:\s|$)/.test(sentence) && !/^\w\.$/.test(sentences[index - 1] ?? ""),
  );
  // A question may be listed, or followed by its reasons and options.
  const ending = new Set([...prose.slice(-4), ...sentences.slice(-4)]);
  if (sentences.some((sentence, index) => ending.has(sentence) && isRealQuestion(sentence, sentences[index - 1])))
    return "question";
  const done = prose.findLastIndex(saysDone);
  if (done < 0) return "open";
  return prose
    .slice(done)
    .some(
      (sentence) =>
        MORE_TO_DO.test(sentence) || isPartial(sentence) || (sentence.endsWith("?") && GO_AHEAD.test(sentence)),
    )
    ? "open"
    : "done";
}
