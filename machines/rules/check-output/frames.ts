/** A line of a stack trace, in JavaScript, Vitest, Python, Rust or Go. */
const FRAME = [
  /^\s*at (?:.*:\d+\)?(?: \{)?|.*\((?:<anonymous>|native|index \d+)\)(?: \{)?)$/,
  /^\s*❯ .*:\d+:\d+$/,
  /^\s*File ".*", line \d+/,
  /^\t\S+\.go:\d+(?: \+0x\w+)?$/,
];
const OUTSIDE_PROJECT =
  /node_modules|\bnode:|site-packages|dist-packages|[\\/]lib[\\/]python\d|<frozen |\/rustc\/|\/src\/(?:testing|runtime|reflect)\/|\/pkg\/mod\//;
const PLACE = [/File "(.*)", line (\d+)/, /(?:^|[\s(])(?:file:\/\/)?([^\s()]+?):(\d+)(?::\d+)?(?=[\s):]|$)/];

export function isFrame(line: string): boolean {
  return FRAME.some((pattern) => pattern.test(line));
}

/** `file:line` of the first of these frames that is in the project. */
export function placeIn(frames: string[]): string | undefined {
  for (const frame of frames) {
    if (OUTSIDE_PROJECT.test(frame)) continue;
    const place = PLACE.map((pattern) => frame.match(pattern)).find(Boolean);
    if (place) return `${place[1]}:${place[2]}`;
  }
  return undefined;
}
