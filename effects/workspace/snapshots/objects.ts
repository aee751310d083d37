import { LARGE_BYTES } from "./limits.ts";
import type { StoreGit } from "./store.ts";

/** Those of the ids whose content is at hand and not large. A repository that lent some may be gone by now. */
export async function readableAmong(git: StoreGit, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const answers = String(await git(["cat-file", "--batch-check", "--buffer"], `${ids.join("\n")}\n`));
  const found = [...answers.matchAll(/^(\w+) blob (\d+)$/gm)];
  return new Set(found.filter(([, , size]) => Number(size) <= LARGE_BYTES).map(([, id = ""]) => id));
}

/** The text of each object, or null if it has no name, is missing, or is no small text file. */
export async function readTexts(git: StoreGit, names: (string | undefined)[]): Promise<(string | null)[]> {
  const asked = names.filter((name) => name !== undefined);
  if (asked.length === 0) return names.map(() => null);
  const output = await git(["cat-file", "--batch", "--buffer"], `${asked.join("\n")}\n`);
  let at = 0;
  return names.map((name) => {
    if (name === undefined) return null;
    const lineEnd = output.indexOf("\n", at);
    const [, type, size] = /^\w+ (\w+) (\d+)$/.exec(output.toString("utf8", at, lineEnd)) ?? [];
    at = lineEnd + 1;
    if (!type) return null;
    const content = output.subarray(at, at + Number(size));
    at += content.length + 1;
    return type === "blob" && content.length <= LARGE_BYTES && !content.includes(0) ? content.toString() : null;
  });
}
