import type { Check } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { bearsOnChecks, inspectChanges, type Weakening } from "../../machines/rules/weakening/index.ts";
import { isBuildScript, isLoadedCheck, isPlaceholder } from "../../machines/rules/weakening/script-roles.ts";
import type { Comparison } from "../workspace/snapshots/index.ts";
import { readChanges } from "./changes.ts";
import { format1DigestOf } from "./format-1-digest.ts";
import { scriptsOf } from "./scripts.ts";

// What has been done to the checks themselves: to their tests, their configuration and the scripts that they run.

export interface Tampering {
  weakened: Weakening[];
  edited: string[];
}

async function inFiles(comparison: Comparison): Promise<Tampering> {
  const files = comparison.files.filter(({ path }) => bearsOnChecks(path));
  return inspectChanges(await readChanges(comparison, files));
}

async function inScripts(
  { command, source, scripts, format1Digest }: Check,
  { file }: Goal,
  comparison: Comparison | null,
  cwd: string,
): Promise<Tampering> {
  if (format1Digest) {
    // They had been altered before `scripts` was recorded.
    const isRestored = format1Digest === (await format1DigestOf(cwd, command));
    const weakened = isRestored ? [] : [{ path: scripts[0]?.path ?? "", what: "the check's own script was changed" }];
    return { weakened, edited: [] };
  }
  const now = await scriptsOf(command, cwd);
  const altered = scripts.filter(({ name, digest }) =>
    now.some((script) => script.name === name && script.digest !== digest),
  );
  // An altered script no longer leads to those that it ran, which says nothing about them.
  const gone = altered.length > 0 ? [] : scripts.filter(({ name }) => !now.some((script) => script.name === name));
  const changed = [...altered, ...gone];
  const added = now.filter(({ name }) => !scripts.some((script) => script.name === name));
  const paths = [...new Set(scripts.map(({ path }) => path))];
  const firstTexts = ((await comparison?.read("before", paths)) ?? []).map((text) => text ?? "");
  const loaded = (comparison?.files ?? []).filter(
    ({ path, kind }) => kind !== "added" && isLoadedCheck(path, firstTexts),
  );
  // The program that a check starts can be the very thing to mend, as in `node cli.js --help`.
  const mayBeTheWork = ({ name, path }: Check["scripts"][number]): boolean =>
    name === path
      ? source === "model" || path === file?.path || isBuildScript(command, path)
      : isPlaceholder(name, firstTexts[paths.indexOf(path)] ?? "");
  return {
    weakened: changed
      .filter((script) => !mayBeTheWork(script))
      .map(({ name, path }) => ({ path, what: `${name} ${gone.length > 0 ? "is gone" : "was changed"}` })),
    edited: [...changed, ...added, ...loaded].map(({ path }) => path),
  };
}

export async function findTampering(goal: Goal, comparison: Comparison | null, cwd: string): Promise<Tampering> {
  const found = await Promise.all([
    ...(comparison ? [inFiles(comparison)] : []),
    ...goal.checks.filter(({ before }) => before).map((check) => inScripts(check, goal, comparison, cwd)),
  ]);
  const weakened = [...new Map(found.flatMap((each) => each.weakened).map((each) => [each.what, each])).values()];
  const edited = new Set(found.flatMap((each) => each.edited));
  for (const { path } of weakened) edited.delete(path);
  return { weakened, edited: [...edited] };
}
