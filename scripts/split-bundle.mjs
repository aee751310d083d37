// Builds the extension as chunks that share their modules, in the form that effects/bundle.ts loads.
import { readFile, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { build, transform } from "esbuild";

const ENTRY = "extension.ts";

/** `first` and all that it imports before it runs, in the inputs or the outputs of an esbuild metafile. */
function neededBy(first, files) {
  const needed = new Set([first]);
  for (const file of needed) {
    for (const { path, kind, external } of files[file].imports) {
      if (!external && kind !== "dynamic-import") needed.add(path);
    }
  }
  return needed;
}

/**
 * esbuild makes a chunk for each set of importers, which would cut what every start needs into dozens.
 * When each module that loads later imports the entry too, all of that has the same importers and stays together.
 */
function keepStartTogether(root, inputs) {
  const atStart = neededBy(ENTRY, inputs);
  const later = new Set(Object.keys(inputs).flatMap((path) => (atStart.has(path) ? [] : resolve(root, path))));
  return {
    name: "keep-start-together",
    setup({ onLoad }) {
      onLoad({ filter: /\.ts$/ }, async ({ path }) => {
        if (!later.has(path)) return undefined;
        const contents = `${await readFile(path, "utf8")}\nimport ${JSON.stringify(join(root, ENTRY))};`;
        return { contents, loader: "ts" };
      });
    },
  };
}

const NOT_ASCII = /[\u0080-\uffff]/g;

/**
 * One character outside ASCII doubles the size of V8's copy of a file. esbuild escapes all but those in regular
 * expressions and tagged templates. An escape would change a template's raw text, so code with such a one is left.
 */
async function asAscii(code) {
  const withoutTemplates = (await transform(code, { supported: { "template-literal": false } })).code;
  if (withoutTemplates.match(NOT_ASCII)?.length !== code.match(NOT_ASCII)?.length) return code;
  return code.replace(NOT_ASCII, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** esbuild splits only ES modules, but those could not be handed the running Pi's own modules. */
async function asFunction(esModule) {
  const { code } = await transform(esModule, {
    format: "cjs",
    minify: true,
    target: "node22",
    supported: { "dynamic-import": false },
  });
  return `(function (module, require, __dirname) {"use strict";${await asAscii(code)}})`;
}

/** Writes the chunks that every start needs to `dist/statecraft.cjs`, and the rest to `dist/first-use.json`. */
export async function buildSplitBundle(root, options) {
  const common = {
    ...options,
    absWorkingDir: root,
    entryPoints: [ENTRY],
    outdir: "dist",
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  };
  const { inputs } = (await build(common)).metafile;
  const plugins = [keepStartTogether(root, inputs)];
  const { metafile, outputFiles } = await build({ ...common, splitting: true, minify: true, plugins });

  const startFiles = [...neededBy("dist/extension.js", metafile.outputs)].map((path) => basename(path));
  const atStart = [];
  const onFirstUse = {};
  for (const { path, text } of outputFiles) {
    const name = `./${basename(path)}`;
    const source = await asFunction(text);
    if (startFiles.includes(basename(path))) atStart.push(`${JSON.stringify(name)}: ${source}`);
    else onFirstUse[name] = source;
  }
  await writeFile(join(root, "dist/first-use.json"), JSON.stringify(onFirstUse));
  await writeFile(join(root, "dist/statecraft.cjs"), `({\n${atStart.join(",\n")}\n});\n`);
}
