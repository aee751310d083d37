import { clip } from "./format.ts";

const TELLING = /fail|error|expected|not ok|✗|✖/i;
/** npm's own complaints, stack frames and runners' totals say nothing about the cause. */
const NOISE = /^(?:npm |at |[#ℹ>] )/;

/** The three lines of a command's output most likely to say what failed. */
export function excerptOf(output: string): string {
  const lines = output.split("\n").flatMap((line) => line.trim() || []);
  const telling = lines.filter((line) => TELLING.test(line) && !NOISE.test(line));
  return (telling.length > 0 ? telling.slice(0, 3) : lines.slice(-3)).map((line) => clip(line, 160)).join("\n");
}
