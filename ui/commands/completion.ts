import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { Command } from "../../effects/api.ts";

/** Everything that may follow `/name`, its subcommands' words included. */
function phrasesOf(commands: ReadonlyMap<string, Command>, name: string): [phrase: string, description: string][] {
  return [...commands]
    .filter(([key, { description }]) => description && `${key} `.startsWith(`${name} `))
    .flatMap(([key, { description, words }]) =>
      Object.entries({ "": description, ...words }).map(([word, text]): [string, string] => [
        `${key.slice(name.length)} ${word}`.trim(),
        text,
      ]),
    )
    .filter(([phrase]) => phrase);
}

/** Completes the last word of `typed`. An option such as `--turns` may come after any text. */
export function complete(
  commands: ReadonlyMap<string, Command>,
  name: string,
  typed: string,
): AutocompleteItem[] | null {
  const head = typed.slice(0, typed.lastIndexOf(" ") + 1);
  const word = typed.slice(head.length).toLowerCase();
  const before = word.startsWith("--") ? "" : head.trimStart().replace(/ +/g, " ").toLowerCase();
  const items = phrasesOf(commands, name)
    .filter(([phrase]) => phrase.startsWith(before + word))
    .map(([phrase, description]) => ({ label: phrase.slice(before.length), description }))
    .filter(({ label }) => !label.includes(" "))
    .map((item) => ({ ...item, value: head + item.label }));
  // An open list would swallow the Enter of a fully typed command.
  return items.length === 0 || items.some(({ label }) => label === word) ? null : items;
}
