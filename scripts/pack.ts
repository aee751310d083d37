import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// `npm pack` runs this before it packs, and with --restore after.
// An install from Git builds the bundle, so what the build needs must be in `dependencies`. A tarball has the
// bundle already, so its manifest leaves those out, with everything else that is only for a checkout.

const ONLY_IN_THE_BUNDLE = ["@statelyai/inspect", "immer", "pngjs", "proper-lockfile", "unbash"];
const ORIGINAL = "package.json.orig";

const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The licences of a library and of its dependencies, which no longer arrive with their packages. */
function licencesOf(name: string, parent = "."): string[] {
  const nested = join(parent, "node_modules", name);
  const folder = existsSync(nested) ? nested : join("node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is in the bundle, but has no licence file.`);
  const own = `# ${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
  return [own, ...Object.keys(manifestIn(folder).dependencies ?? {}).flatMap((next) => licencesOf(next, folder))];
}

if (process.argv.includes("--restore")) {
  renameSync(ORIGINAL, "package.json");
} else {
  writeFileSync("dist/LICENSES.md", ONLY_IN_THE_BUNDLE.flatMap((name) => licencesOf(name)).join("\n"));
  const { devDependencies, allowScripts, ...manifest } = manifestIn(".");
  for (const name of ["esbuild", ...ONLY_IN_THE_BUNDLE]) delete manifest.dependencies[name];
  // This one stays, so that the next `npm pack` restores the manifest if this one is interrupted.
  manifest.scripts = { postpack: manifest.scripts.postpack };
  copyFileSync("package.json", ORIGINAL);
  writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}
