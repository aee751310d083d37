import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

// Pi runs Babel over this file on a cold start, so every line here costs. The rest is loaded natively once built.
export default async function load(pi: ExtensionAPI): Promise<void> {
  const built = `${import.meta.dirname}/dist/start.cjs`;
  const { existsSync } = process.getBuiltinModule("node:fs");
  const { createRequire } = process.getBuiltinModule("node:module");
  const { start } = existsSync(built) ? createRequire(built)(built) : await import("./effects/start.ts");
  // Only an import made in this file resolves to the running Pi's own modules.
  await start(pi, (name: string) => import(name));
}
