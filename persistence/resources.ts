import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Say } from "../machines/effects.ts";

/** This file and the bundle both sit one folder below it. */
export const packageRoot: string = join(import.meta.dirname, "..");

const texts = new Map<string, string>();

function templateOf(name: string): string {
  const [file, section] = name.split("#");
  const text = readFileSync(join(packageRoot, "resources/texts", `${file}.md`), "utf8");
  const template = section ? text.split(`\n## ${section}\n`)[1]?.split("\n## ")[0] : text;
  if (template === undefined) throw new Error(`There is no text named "${name}".`);
  return template.trim();
}

/**
 * A text for the model: `resources/texts/<name>.md`, or with `file#heading` one section of it.
 * `{{key}}` is replaced by its value, and `{{<key>}}` by its value fenced as data.
 */
export function modelText(name: string, values: Record<string, string | number> = {}): string {
  const template = texts.get(name) ?? templateOf(name);
  texts.set(name, template);
  return template.replace(/\{\{(<)?(\w+)>?\}\}/g, (_, fence: string | undefined, key: string) => {
    if (values[key] === undefined) throw new Error(`The text "${name}" needs a value for {{${key}}}.`);
    return fence ? fenced(key, String(values[key])) : String(values[key]);
  });
}

export function spoken({ text, values, more = [] }: Say): string {
  return [modelText(text, values), ...more.map(spoken)].join("\n");
}

/** Marks text as data for the model. The tag grows until the text cannot close it, so the text stays exact. */
export function fenced(tag: string, text: string): string {
  return text.includes(`</${tag}>`) ? fenced(`${tag}_`, text) : `<${tag}>\n${text}\n</${tag}>`;
}
