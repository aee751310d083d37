// Draws the charts for the inspector and the manual. With --check, it only says whether the drawings are current.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { charts } from "../../machines/world.ts";
import { packageRoot } from "../../persistence/resources.ts";
import { drifted, generate } from "./files.ts";

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const files = await generate(charts);
const paths = drifted(packageRoot, files);

if (paths.length === 0) console.log("The diagrams match the charts.");
else if (check) {
  console.error(`These files do not match the charts. Run "npm run diagrams".\n${paths.join("\n")}`);
  process.exitCode = 1;
} else {
  for (const path of paths) {
    const content = files.get(path);
    if (content) writeFileSync(join(packageRoot, path), content);
    else rmSync(join(packageRoot, path));
    console.log(`${content ? "Wrote" : "Removed"} ${path}`);
  }
}
