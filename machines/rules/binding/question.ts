// An objective that wants an answer and no change. No command that it names has to pass.
import { either } from "./patterns.ts";

const QUESTION =
  /^(?:why|how come)\b|^(?:what|which|is|are|does)\b.*\?$|^(?:(?:can|could) you |please |just )?(?:tell me|(?:find|figure|work) out) (?:why|whether|if|what)\b/i;
const CHANGES_NOTHING = new RegExp(
  `\\b${either(
    /(?:(?:do not|don['’]?t|never) (?:change|modify|edit|touch|fix)|without (?:changing|modifying|editing|touching|fixing)) (?:anything|any (?:files?|code))/,
    /(?:do not|don['’]?t) fix(?: (?:it|them))?|change nothing|(?:make )?no (?:code )?(?:changes|edits)/,
    /(?<=^|[.?,;(] ?)read[- ]only|(?:report|explain) only|just (?:report|explain|list|tell me)(?: (?:it|them))?/,
  )}(?= {0,3}(?:$|[.,;:!)\\n]|yet|please|just))`,
  "gi",
);
const WANTS_WORK =
  /\b(?:fix|repair|mend|resolve|solve|correct|sort|make|get|add|implement|refactor|update|remove|migrate|until|must|should|needs? to|has to|verified)\b/i;
const STATES_GOAL = /\b(?:passes|green|exits)\b/i;

export function onlyAsks(objective: string): boolean {
  const remainder = objective.replace(CHANGES_NOTHING, "");
  if (WANTS_WORK.test(remainder)) return false;
  const sentences = remainder.split(/(?<=[.!?]) |\n/).filter((sentence) => /\p{L}/u.test(sentence));
  const statements = sentences.filter((sentence) => !QUESTION.test(sentence.trim()));
  const forbidsChanges = remainder !== objective;
  return forbidsChanges ? !statements.some((sentence) => STATES_GOAL.test(sentence)) : statements.length === 0;
}
