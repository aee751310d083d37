// TAP as any producer writes it: tape, bats, Perl's Test::More.

import type { Failure } from "../failure.ts";
import { placeIn } from "../frames.ts";
import { indentOf, sectionsOf, until } from "../sections.ts";

const FAILED = /^\s*not ok \d+(?: -)?(?: (.*))?$/;
const NEXT_RESULT = /^\s*(?:ok \d|1\.\.\d)/;
const NOT_RUN = /(?:^| )# (?:TODO|SKIP)\b/i;
const SAYS_NOTHING = /^(?:operator|stack|at|duration_ms):/;

/** The fields of a YAML block. A value on a single line below its key is joined to it. */
function fieldsOf(block: string[]): string[][] {
  const margin = indentOf(block[0] ?? "");
  const lines = block.map((line) => line.slice(margin));
  return sectionsOf(lines, /^(\w+:) *(?:[|>]-?$)?(.*)$/, /^\S/).map(({ heading: [, key, inline], body }) =>
    !inline && body.length === 1 ? [`${key} ${body[0]?.trim()}`] : [`${key} ${inline}`.trimEnd(), ...body],
  );
}

/** What follows a result is either a YAML block or comments. */
function failureFrom(name: string, body: string[]): Failure {
  if (body[0]?.trim() !== "---")
    return { name, message: until(body, /^(?!\s*#|$)/).map((line) => line.replace(/^\s*#/, "")) };
  const fields = fieldsOf(until(body.slice(1), /^\s*\.\.\.$/));
  return {
    name,
    message: fields.filter(([first = ""]) => !SAYS_NOTHING.test(first)).flat(),
    place: placeIn(fields.find(([first]) => first?.startsWith("at:")) ?? []),
  };
}

export function plainTapFailures(lines: string[]): Failure[] {
  return sectionsOf(lines, FAILED, NEXT_RESULT).flatMap(({ heading: [line, name = line.trim()], body }) =>
    NOT_RUN.test(name) ? [] : failureFrom(name, body),
  );
}
