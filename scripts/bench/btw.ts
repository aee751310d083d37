import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { packageRoot } from "../../persistence/resources.ts";
import { createCliSandbox, piCli } from "../scripted/sandbox.ts";
import { call, Script, say } from "../scripted/script.ts";

const FILES = 10;
const FILE_BYTES = 20_000;

export interface BtwPrefix {
  /** Of the /btw request: its tools, system prompt and messages. */
  bytes: number;
  /** How many of them, from the start, are those of the last main request. */
  sharedBytes: number;
  share: number;
}

/** Has the real CLI read 200 KB, then asks `/btw`. It compares request bodies: no provider's cache is involved. */
export async function measureBtwPrefix(): Promise<BtwPrefix> {
  const names = Array.from({ length: FILES }, (_, index) => `part-${index}.txt`);
  const contentOf = (name: string): string =>
    "".padEnd(FILE_BYTES, `A line of ${name}, about as long as a line of code.\n`);
  const script = new Script([...names.map((path) => call("read", { path })), say("Read."), say("Ten of them.")]);
  const files = Object.fromEntries(names.map((name) => [name, contentOf(name)]));
  const { cwd, env, remove } = await createCliSandbox(script, { files });
  try {
    const args = [piCli, "-e", packageRoot, "-p", "Read every part.", "/btw How many parts are there?"];
    const run = promisify(execFile)(process.execPath, args, { cwd, env });
    run.child.stdin?.end();
    await run;
  } finally {
    remove();
  }
  const [main, btw] = script.requests.slice(FILES).map(({ body }) => Buffer.from(body));
  if (!main || !btw) throw new Error(`Expected ${FILES + 2} requests, and saw ${script.requests.length}.`);
  const sharedBytes = btw.findIndex((byte, index) => byte !== main[index]);
  return { bytes: btw.length, sharedBytes, share: sharedBytes / btw.length };
}
