import { cpus } from "node:os";
import { VERSION } from "@earendil-works/pi-coding-agent";
import { measureDraw } from "./draw.ts";
import { FEATURES } from "./feature-list.ts";
import { benchFeatures } from "./features.ts";
import { measureGuard } from "./guard.ts";
import { benchStartup } from "./startup.ts";
import { benchSystem } from "./system.ts";
import { printTable } from "./table.ts";
import { benchTokens } from "./tokens.ts";
import { benchMemory, benchTurns } from "./turns.ts";

const SECTIONS: Record<string, () => Promise<void>> = {
  tokens: benchTokens,
  startup: benchStartup,
  turns: benchTurns,
  memory: benchMemory,
  features: () => benchFeatures("Features", FEATURES),
  async draw() {
    const rows = Object.entries(await measureDraw()).map(([name, { unchanged, afterMessage }]) => [
      name === "pi" ? "Pi's own footer" : "All our components",
      ...[unchanged, afterMessage].map((ms) => `${ms.toFixed(ms < 10 ? 2 : 0)} ms`),
    ]);
    printTable("A frame at 100,000 entries", [["", "Unchanged", "After a new message"], ...rows]);
  },
  guard: async () => printTable("Shell guard", await measureGuard()),
  system: benchSystem,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !(name in SECTIONS));
if (unknown) throw new Error(`There is no section "${unknown}". Choose from: ${Object.keys(SECTIONS).join(", ")}.`);

console.log(`Scripted model, Pi ${VERSION}, Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}.`);
for (const [name, section] of Object.entries(SECTIONS)) if (asked.length === 0 || asked.includes(name)) await section();
