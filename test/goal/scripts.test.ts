import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scriptsOf } from "../../effects/goal/scripts.ts";

function scriptsIn(files, command, folder = ".") {
  const root = mkdtempSync(join(tmpdir(), "scripts-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return scriptsOf(command, join(root, folder));
}

const namesIn = async (...args) => (await scriptsIn(...args)).map(({ name }) => name).sort();
const script = (name, folder = "") => `the "${name}" script in ${folder}package.json`;

describe("package scripts", () => {
  const files = {
    "package.json": {
      workspaces: ["packages/*"],
      scripts: {
        pretest: "npm run -s lint:js",
        test: "jest",
        "lint:js": "eslint .",
        "lint:css": "stylelint",
        dev: "vite",
      },
    },
    "turbo.json": { tasks: { e2e: { dependsOn: ["^build"] } } },
    "packages/api/package.json": { name: "@shop/api", scripts: { test: "jest", build: "tsc" } },
    "packages/web/package.json": {
      name: "web",
      scripts: { test: "jest", e2e: "x" },
      dependencies: { "@shop/api": "*" },
    },
  };
  const root = [script("lint:js"), script("pretest"), script("test")];
  const lint = [script("lint:css"), script("lint:js")];
  const api = [script("test", "packages/api/")];
  const both = [...api, script("test", "packages/web/")];

  test.each([
    ["npm test", root],
    ["CI=1 timeout 60 env A=b npx cross-env B=c yarn test -w 2 | tail", root],
    ["bash -euo pipefail -c 'pnpm t'", root],
    ["node --run test", root],
    ["bun test", []],
    ["cd packages/api && npm test", api],
    ["(cd packages/api; ls) && npm test", root],
    ["npm --prefix packages/api test", api],
    ["npm test -w @shop/api", api],
    ["npm run test --workspace=packages/api", api],
    ["pnpm -C packages/api run test", api],
    ["pnpm --filter api test", api],
    ["pnpm -r --filter '!web' test", api],
    ["yarn workspace @shop/api test", api],
    ["bun run --filter '@shop/*' test", api],
    ["npx nx test api", api],
    ["npm test -ws", both],
    ["pnpm -r test", both],
    ["pnpm --filter web... test", both],
    ["yarn workspaces foreach -A run test", both],
    ["pnpm turbo run test", both],
    ["npx lerna run test", both],
    ["nx run-many -t test", both],
    ["turbo e2e --filter web", [script("build", "packages/api/"), script("e2e", "packages/web/")]],
    ["run-s lint:*", lint],
    ["concurrently 'npm:lint:*'", lint],
    ["echo npm test", []],
  ])("%s", async (command, names) => {
    expect(await namesIn(files, command)).toEqual(names);
  });

  test("pnpm lists its workspaces in a file of its own", async () => {
    const own = {
      ...files,
      "package.json": {},
      "pnpm-workspace.yaml": "packages:\n  - 'packages/**' # all\n  - '!packages/web'\n",
    };
    expect(await namesIn(own, "pnpm -r test")).toEqual(api);
  });

  test("a path is relative to where the check starts", async () => {
    const found = await scriptsIn({ "package.json": { scripts: { test: "jest" } }, "src/a.js": "" }, "npm test", "src");
    expect(found).toMatchObject([{ path: "../package.json" }]);
  });

  test("only the script's own text changes its digest", async () => {
    const of = (manifest) => scriptsIn({ "package.json": manifest }, "npm test");
    const before = await of({ scripts: { test: "jest" } });
    expect(await of('\uFEFF{\r\n\t"scripts": { "dev": "vite", "test": "jest" }\r\n}\r\n')).toEqual(before);
    expect(await of({ scripts: { test: "true" } })).not.toEqual(before);
  });
});

describe("targets", () => {
  const MAKEFILE = `include rules.mk
FLAGS = -q
RUN = pytest $(FLAGS)
OTHER = 1
.PHONY: test
test: lint | check-api
\t@$(RUN)
\t$(MAKE) -C web
check-%:
\t./$*.sh
docs:
\techo $(OTHER)
`;
  const files = {
    Makefile: MAKEFILE,
    "rules.mk": "lint:\n\truff .\n",
    "api.sh": "true",
    "web/Makefile": "all:\n\ttrue\n",
  };
  const JUSTFILE = 'flags := "-q"\nother := "1"\n\ntest *args: lint\n  ./api.sh {{flags}}\n\nlint:\n  ruff .\n';

  test("Make's are followed through prerequisites, patterns, includes and other Makefiles", async () => {
    expect(await namesIn(files, "make -j 4 test")).toEqual([
      "api.sh",
      "the all target in web/Makefile",
      "the check-% target in Makefile",
      "the lint target in rules.mk",
      "the test target in Makefile",
    ]);
  });

  test.each([
    ["FLAGS = -q", "FLAGS = --co", false],
    ["\t@$(RUN)", "\t-@$(RUN)", false],
    ["\t@$(RUN)", "ifdef NEVER\n\t@$(RUN)\nendif", false],
    ["test: lint", "test:", false],
    ["OTHER = 1", "SHELL = true", false],
    ["docs:", "test:\n\ttrue\ndocs:", false],
    ["OTHER = 1", "OTHER = 2 # Unused by the tests.", true],
    [".PHONY: test", ".PHONY: test clean\nclean:\n\techo clean\n", true],
    [/\n/g, "\r\n", true],
  ])("a Makefile with %j as %j", async (from, to, same) => {
    const before = await scriptsIn(files, "make test");
    const after = await scriptsIn({ ...files, Makefile: MAKEFILE.replace(from, to) }, "make test");
    expect(JSON.stringify(after) === JSON.stringify(before)).toBe(same);
  });

  test("just's are followed, with the variables that they use", async () => {
    const of = (justfile) => scriptsIn({ justfile, "api.sh": "true" }, "just test");
    const before = await of(JUSTFILE);
    expect(before.map(({ name }) => name)).toEqual([
      "the test recipe in justfile",
      "api.sh",
      "the lint recipe in justfile",
    ]);
    expect(await of(`${JUSTFILE.replace('"1"', '"2"')}\ndocs:\n  true\n`)).toEqual(before);
    expect(await of(JUSTFILE.replace("-q", "--co"))).not.toEqual(before);
  });

  test.each([
    ["composer test", "composer.json", { scripts: { test: ["@lint"], lint: "sh a.sh" } }],
    ["deno task test", "deno.json", { tasks: { test: { dependencies: ["lint"] }, lint: "sh a.sh" } }],
    ["mise run test", "mise.toml", '[tasks.test]\ndepends = ["lint"]\n[tasks.lint]\nrun = "sh a.sh"\n'],
  ])("%s", async (command, path, content) => {
    const found = await scriptsIn({ [path]: content, "a.sh": "true" }, command);
    expect(found.map(({ path }) => path)).toEqual([path, path, "a.sh"]);
  });
});

describe("files", () => {
  const files = {
    "ci/check.sh":
      '#!/bin/bash\nHERE="$(cd "$(dirname "$0")" && pwd)"\nsource "$HERE/lib.sh"\ncd "$HERE/.."\nstep node verify.js',
    "ci/lib.sh": 'step() { "$@"; }',
    "verify.js": "",
    "verify.py": "",
    "loop.sh": "./loop.sh; . ./loop.sh",
    "a.test.js": "",
    "src/cli.js": "",
    "dist/check.js": "",
    "gen/check.js": "",
    "tsconfig.json": { compilerOptions: { outDir: "gen" } },
    "node_modules/.bin/jest": "#!/bin/sh",
    compiled: "\0ELF",
  };

  test.each([
    ["./ci/check.sh", ["ci/check.sh", "ci/lib.sh", "verify.js"]],
    ["npx tsx verify.js verify.py", ["verify.js"]],
    ["node --import ./verify.js --test a.test.js", ["verify.js"]],
    ["uv run python -u verify.py", ["verify.py"]],
    ["uv run verify.py", ["verify.py"]],
    ["python3 -m verify", ["verify.py"]],
    ["for file in *.py; do python $file; done", ["verify.py"]],
    ["sh loop.sh", ["loop.sh"]],
  ])("%s", async (command, names) => {
    expect(await namesIn(files, command)).toEqual(names);
  });

  test.each([
    "node a.test.js",
    "node src/cli.js --self-test",
    "node dist/check.js",
    "tsc && node gen/check.js",
    "esbuild a.ts --outfile=verify.js && node verify.js",
    "node_modules/.bin/jest",
    "./compiled",
    "node --check verify.js",
    "bash -n loop.sh",
    "eslint verify.js",
    "python -m mypy verify.py",
    "./missing.sh; make; npm test; ./ci",
    "echo 'unclosed $(",
  ])("%s runs no script of the check's own", async (command) => {
    expect(await namesIn(files, command)).toEqual([]);
  });
});

test("cycles, broken files and huge ones end, and never reject", async () => {
  const files = {
    "package.json": { scripts: { test: "npm test && make && sh big.sh; cd bad && npm test" } },
    "bad/package.json": "{",
    Makefile: `A = $(A) $(A) $(A)\na: b\n\t$(A)\nb: a\n\t$(MAKE) a\n${"c: d\n".repeat(50_000)}`,
    "big.sh": "echo a\n".repeat(280_000),
  };
  expect(await namesIn(files, "npm test")).toContain("big.sh");
  expect(await namesIn(files, "$(".repeat(5000))).toEqual([]);
  expect(await scriptsOf("npm test", join(tmpdir(), "no\0folder"))).toEqual([]);
});
