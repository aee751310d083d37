// An objective that wants an answer and no change. No command that it names has to pass.
import { either } from "./patterns.ts";

const ASKS =
  /^(?:why|what|which|how come|is|are|does)\b[^\n]{0,300}\?|^why\b|\b(?:tell me|(?:find|figure|work) out) (?:why|whether|if|what)\b/i;
const CHANGES_NOTHING = new RegExp(
  `\\b${either(
    /(?:(?:do not|don['’]?t|never) (?:change|modify|edit|touch|fix)|without (?:changing|modifying|editing|touching|fixing)) (?:anything|any (?:files?|code))/,
    /(?:do not|don['’]?t) fix(?: (?:it|them))?|change nothing|(?:make )?no (?:code )?(?:changes|edits)|read[- ]only/,
  )}(?= *(?:$|[.,;:!)\\n]|yet|please|just))`,
  "gi",
);
const WANTS_WORK =
  /\b(?:fix|repair|mend|resolve|solve|correct|sort|make (?!\S+ fail)|get|add|implement|refactor|update|remove|migrate|until|must|should|needs? to|has to|verified)\b/i;

export function onlyAsks(objective: string): boolean {
  const remainder = objective.replace(CHANGES_NOTHING, "");
  return (remainder !== objective || ASKS.test(objective.trim())) && !WANTS_WORK.test(remainder);
}
