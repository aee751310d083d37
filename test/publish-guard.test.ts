import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { packageRoot } from "../persistence/resources.ts";

test("the script that npm runs before publishing a checkout refuses, and says how to release", () => {
  const guard = spawnSync(manifest.scripts.prepublishOnly, { cwd: packageRoot, shell: true, encoding: "utf8" });
  expect(guard).toMatchObject({ status: 1, stderr: expect.stringContaining("docs/releasing.md") });
});
