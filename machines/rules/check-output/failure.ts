import { isFrame, placeIn } from "./frames.ts";

export interface Failure {
  name: string;
  message: string[];
  /** `file:line` of the innermost frame in the project. */
  place?: string;
}

/** Source quoted by Jest, Vitest or Babel: `> 4 | code`, and the caret below it. */
const QUOTED_SOURCE = /^\s*(?:> )?(?:\d+ ?)?\|(?: |$)/;

/** A failure as JavaScript prints it: the message, and then the stack, innermost frame first. */
export function thrownError(name: string, body: string[]): Failure {
  const stack = body.findIndex(isFrame);
  const message = (stack < 0 ? body : body.slice(0, stack)).filter((line) => !QUOTED_SOURCE.test(line));
  return { name, message, place: placeIn(body.filter(isFrame)) };
}
