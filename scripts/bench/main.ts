import { cpus } from "node:os";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { benchFeatures } from "./features.ts";
import { benchStartup } from "./startup.ts";
import { benchTokens } from "./tokens.ts";
import { benchMemory, benchTurns } from "./turns.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  tokens: benchTokens,
  startup: benchStartup,
  turns: benchTurns,
  memory: benchMemory,
  features: benchFeatures,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`There is no section "${unknown}". Choose from: ${Object.keys(SECTIONS).join(", ")}.`);

await import("../build.mjs" as string);
console.log(`Scripted model, Pi ${VERSION}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}.`);
for (const [name, section] of Object.entries(SECTIONS)) if (asked.length === 0 || asked.includes(name)) await section();
