import { RUNNERS } from "./runners.ts";
import type { Source } from "./source.ts";

/** A test or a group of tests. */
export interface Declaration {
  start: number;
  end: number;
  name: string;
  /** With the names of the groups around it, since two groups often have a test of the same name. */
  fullName: string;
  indent: number;
}

const MAX_NAME_LENGTH = 200;
const MAX_NESTING = 8;

export function declarationsIn({ language, code, text }: Source): Declaration[] {
  const runner = language && RUNNERS[language];
  if (!runner) return [];
  const declarations: Declaration[] = [];
  const lines = code.matchAll(/^[ \t]*/gm);
  let line = lines.next();
  let indent = 0;
  let groups: Declaration[] = [];
  for (const match of code.matchAll(runner.declaration)) {
    for (; !line.done && line.value.index <= match.index; line = lines.next()) indent = line.value[0].length;
    const [from, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
    const name = text.slice(from, Math.min(end, from + MAX_NAME_LENGTH)).replace(/["'`\\]|^DISABLED_/g, "");
    groups = groups.filter((group) => group.indent < indent).slice(0, MAX_NESTING);
    const fullName = [...groups.map((group) => group.name), name].join(" > ");
    const declaration = { start: match.index, end, name, fullName, indent };
    groups.push(declaration);
    declarations.push(declaration);
  }
  return declarations;
}
