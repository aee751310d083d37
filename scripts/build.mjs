// Plain JavaScript, because `prepare` runs on whichever Node installs the package.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Libraries that a plain start does not need. Each gets a file of its own, which Node reads only when it is used. */
const APART = { "@statelyai/inspect": "./inspect.cjs", unbash: "./unbash.cjs", "proper-lockfile": "./lockfile.cjs" };

// One function-wrapped CommonJS file: Node loads it natively, so Pi's Babel never sees it,
// and effects/start.ts hands it the host's own modules instead of letting it load a second copy.
const extension = build({
  entryPoints: [join(root, "extension.ts")],
  outfile: join(root, "dist/statecraft.cjs"),
  bundle: true,
  minify: true,
  platform: "node",
  format: "cjs",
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
  supported: { "dynamic-import": false },
  define: { "import.meta.dirname": "__dirname", "process.env.NODE_ENV": '"production"' },
  banner: {
    js: "module.exports = (function (require) { const module = { exports: {} }; const exports = module.exports;",
  },
  footer: { js: "return module.exports; });" },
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
