import { clip } from "../../machines/rules/format.ts";

export const HELP_SYNONYMS = ["usage", "?", "h"];

/** `noun` is what the command's free text is, such as "an objective". */
export function nearMiss(command: string, subcommand: string, noun: string): Error {
  return new Error(
    `Nothing was done. Did you mean /${command} ${subcommand}? If that was ${noun}, say it in more words.`,
  );
}

export function loneWord(command: string, word: string, noun: string): Error {
  const shown = clip(word, 40);
  return new Error(
    `Nothing was done: "${shown}" is no subcommand, and one word is too little for ${noun}. ` +
      `Say what you want, as in /${command} Fix ${shown}, or see /${command} help.`,
  );
}
