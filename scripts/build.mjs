// Plain JavaScript, because `prepare` runs on whichever Node installs the package.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildSplitBundle } from "./split-bundle.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Libraries that a plain start does not need. Each gets a file of its own, which Node reads only when it is used. */
const APART = {
  "@statelyai/inspect": "./inspect.cjs",
  unbash: "./unbash.cjs",
  "proper-lockfile": "./lockfile.cjs",
  pngjs: "./png.cjs",
};

mkdirSync(join(root, "dist"), { recursive: true });

const extension = buildSplitBundle(root, {
  platform: "node",
  target: "node22",
  mainFields: ["module", "main"],
  external: [
    "@earendil-works/*",
    "typebox",
    "typebox/*",
    "@napi-rs/keyring",
    "@crowecawcaw/xa11y",
    ...Object.values(APART),
  ],
  alias: APART,
  define: { "import.meta.dirname": "__dirname", "process.env.NODE_ENV": '"production"' },
  logLevel: "warning",
});

const start = build({
  entryPoints: [join(root, "effects/start.ts")],
  outfile: join(root, "dist/start.cjs"),
  bundle: true,
  platform: "node",
  define: { "import.meta.dirname": "__dirname" },
  logLevel: "warning",
});

const libraries = Object.entries(APART).map(([name, file]) =>
  build({
    absWorkingDir: root,
    entryPoints: [name],
    outfile: join(root, "dist", file),
    bundle: true,
    minify: true,
    platform: "node",
    external: ["xstate"],
    logLevel: "warning",
  }),
);

// `pi-statecraft/machines`. Its types need tsc, which an install from Git lacks, so `npm run build:types` emits them.
const machines = build({
  entryPoints: [join(root, "machines/index.ts")],
  outfile: join(root, "dist/machines.js"),
  bundle: true,
  format: "esm",
  external: ["xstate", "typebox"],
  logLevel: "warning",
});

const page = build({
  entryPoints: [join(root, "resources/inspector/page/main.ts")],
  outfile: join(root, "dist/inspector-page.js"),
  bundle: true,
  format: "esm",
  logLevel: "warning",
});

await Promise.all([extension, start, ...libraries, machines, page]);
