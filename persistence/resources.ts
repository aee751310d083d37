import { readFileSync } from "node:fs";
import { join } from "node:path";

/** This file and the bundle both sit one folder below it. */
export const packageRoot: string = join(import.meta.dirname, "..");

const texts = new Map<string, string>();

/** A text for the model from `resources/texts/<name>.md`, with each `{{placeholder}}` filled in. */
export function modelText(name: string, values: Record<string, string | number> = {}): string {
  const template = texts.get(name) ?? readFileSync(join(packageRoot, "resources/texts", `${name}.md`), "utf8").trim();
  texts.set(name, template);
  return template.replace(/\{\{(\w+)\}\}/g, (_, key: string) => {
    if (values[key] === undefined) throw new Error(`The text "${name}" needs a value for {{${key}}}.`);
    return String(values[key]);
  });
}

/** Marks text as data for the model. The tag grows until the text cannot close it, so the text stays exact. */
export function fenced(tag: string, text: string): string {
  return text.includes(`</${tag}>`) ? fenced(`${tag}_`, text) : `<${tag}>\n${text}\n</${tag}>`;
}
