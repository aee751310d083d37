// Signs that a named command is unwelcome, in wording that no surer rule knows. It is then listed, and not run.
import type { Mention } from "./mentions.ts";
import { either } from "./patterns.ts";

const NEGATION =
  /(?<!\p{L})(?:no|not|never|nobody|\p{L}{1,8}n['’]t|dont|without|sans|jamais|nicht|kein\p{L}{0,2}|ohne|sin|nunca|sem|não|senza|не|без)(?!\p{L})/iu;
/** After a negation, these make it about something other than running the command. */
const TURNS_NEGATION =
  /\b(?:in|from|until|till|unless|before|when|if|while|and|skip\w*|forget|ignore|break\w*|errors?|warnings?|fail\w*)\b/i;
const SOMEONE_ELSE = /\b(?:is|are|am|['’]m|['’]re) (?:\w+ )?running $/i;
const DISMISSED = new RegExp(
  either(
    /(?:\b(?:not|never|no need)|n['’]t) (?:\w+ ){0,3}(?:run|rerun|repeat|executed?|touched|needed|necessary|safe)\b(?! (?:any ?more|on|with|because))/,
    /(?:\bnot|n['’]t) (?:count|matter)\b|\bit (?:filled|wiped|deleted|overwrote|froze|cost)\b/,
    /\b(?:overkill|unnecessary|irrelevant|unsafe|takes (?:forever|ages|hours|an hour))\b/,
    /\b(?:nicht|keinen Fall|niemals|nie) (?:\S+ ){0,2}(?:starten|ausführen|laufen lassen|anfassen)/,
  ),
  "i",
);

export function seemsUnwelcome({ lead, rest }: Mention): boolean {
  const clause = lead.split(/[,:(]| but | so /).at(-1) ?? "";
  const negation = clause.search(NEGATION);
  const isNegated = negation >= 0 && !TURNS_NEGATION.test(clause.slice(negation));
  return isNegated || SOMEONE_ELSE.test(clause) || DISMISSED.test(rest);
}
