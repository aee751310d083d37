import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

/** Replaces a function of node:fs until the test ends, to stand in for a disk that fails. */
export function replaceInFs(name, replace) {
  const real = fs[name];
  const use = (version) => {
    fs[name] = version;
    syncBuiltinESMExports();
  };
  use(replace(real));
  onTestFinished(() => use(real));
}
