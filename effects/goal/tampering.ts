import type { Check } from "../../machines/goal/checks.ts";
import type { Goal } from "../../machines/goal/context.ts";
import { bearsOnChecks, inspectChanges, type Weakening } from "../../machines/rules/weakening/index.ts";
import type { Comparison } from "../workspace/snapshots/index.ts";
import { scriptsOf } from "./scripts.ts";

// What has been done to the checks themselves: to their tests, their configuration and the scripts that they run.

export interface Tampering {
  weakened: Weakening[];
  edited: string[];
}

async function inFiles(comparison: Comparison): Promise<Tampering> {
  const files = comparison.files.filter(({ path }) => bearsOnChecks(path));
  const paths = files.map(({ path }) => path);
  const [before, after] = await Promise.all([comparison.read("before", paths), comparison.read("after", paths)]);
  return inspectChanges(
    files.map(({ path, kind }, index) => ({ path, kind, before: before[index] ?? null, after: after[index] ?? null })),
  );
}

async function inScripts({ command, source, scripts }: Check, { file }: Goal, cwd: string): Promise<Tampering> {
  const now = await scriptsOf(command, cwd);
  const altered = scripts.filter(({ name, digest }) =>
    now.some((script) => script.name === name && script.digest !== digest),
  );
  // An altered script no longer leads to those that it ran, which says nothing about them.
  const gone = altered.length > 0 ? [] : scripts.filter(({ name }) => !now.some((script) => script.name === name));
  const changed = [...altered, ...gone];
  const added = now.filter(({ name }) => !scripts.some((script) => script.name === name));
  // The program that a check starts can be the very thing to mend, as in `node cli.js --help`.
  const mayBeTheWork = ({ name, path }: Check["scripts"][number]): boolean =>
    name === path && (source === "model" || path === file?.path);
  return {
    weakened: changed
      .filter((script) => !mayBeTheWork(script))
      .map(({ name, path }) => ({ path, what: `${name} ${gone.length > 0 ? "is gone" : "was changed"}` })),
    edited: [...changed, ...added].map(({ path }) => path),
  };
}

export async function findTampering(goal: Goal, comparison: Comparison | null, cwd: string): Promise<Tampering> {
  const found = await Promise.all([
    ...(comparison ? [inFiles(comparison)] : []),
    ...goal.checks.filter(({ before }) => before).map((check) => inScripts(check, goal, cwd)),
  ]);
  const weakened = [...new Map(found.flatMap((each) => each.weakened).map((each) => [each.what, each])).values()];
  const edited = new Set(found.flatMap((each) => each.edited));
  for (const { path } of weakened) edited.delete(path);
  return { weakened, edited: [...edited] };
}
