import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { projectAt, readObjective } from "../../effects/goal/objective.ts";
import { bindObjective } from "../../machines/rules/binding/index.ts";

const EMPTY = { hasProgram: () => false, isFolder: () => false, read: () => null };
const bind = (objective, project = {}) => bindObjective(objective, [], { ...EMPTY, ...project });
const expectChecks = (objective, checks) => expect(bind(objective).checks).toEqual(checks);
const fence = (...lines) => ["```sh", ...lines, "```"].join("\n");

// The rows of more-objectives.jsonl are model-written and model-labelled.
describe.each(["objectives.jsonl", "more-objectives.jsonl"])("%s", (name) => {
  const rows = readFileSync(new URL(name, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));
  test.each(rows)("$objective", ({ objective, checks }) => expectChecks(objective, checks));
});

test.each([
  ["Fix it, verified by npm test", ["npm test"]],
  ["Fix it. Verified by npm run lint.", ["npm run lint"]],
  ["verified by npm run test:unit, while keeping the API", ["npm run test:unit"]],
  ["verified by npm run -s test", ["npm run -s test"]],
  ["verified by npm run -w web test and pnpm run -r lint", ["npm run -w web test", "pnpm run -r lint"]],
  // Without a script, `npm run` lists them and exits 0.
  ["verified by npm run -w web", []],
  ["verified by npm run --loglevel silent test", ["npm run --loglevel silent test"]],
  ["verified by npm test -w @shop/web and pytest -n 4", ["npm test -w @shop/web", "pytest -n 4"]],
  ['verified by pytest -k "cart or tax" -x 3 times', ['pytest -k "cart or tax" -x']],
  ["verified by make test -j and pytest", ["make test -j", "pytest"]],
  ["verified by go test ./...", ["go test ./..."]],
  ["verified by go test -run TestCart ./...", ["go test -run TestCart ./..."]],
  ["verified by cargo test --package cart and nothing else", ["cargo test --package cart"]],
  ["verified by npm\ntest,\nnpm run lint\nand pytest", ["npm test", "npm run lint", "pytest"]],
  ["verified by npm\u00a0test\n-x marks the spot", ["npm test"]],
  ["**Verified by:** **npm test** and **`make lint`**", ["npm test", "make lint"]],
  ["Verified by:\n- npm test\n- `./lint.sh`\n- a look at the page", ["npm test", "./lint.sh"]],
  ["- Fix it, verified by npm test\n- `git push` when done", ["npm test"]],
  ["- Fix it, verified by:\n  - npm test\n- `git push` when done", ["npm test"]],
  ["Verified by:\n- npm test\n\nThen:\n- `git push`", ["npm test"]],
  ["Verified by:\n- `npm test` passes,\n  as before.\n- a look at the page\n- pytest.", ["npm test", "pytest"]],
  [
    "Verified by running:\r\n\t- npm test, and\r\n\r\n\t- pytest and tox\r\n\t- ctest",
    ["npm test", "pytest", "tox", "ctest"],
  ],
  ["Verified by:\n1. npm test\n2) `./lint.sh`", ["npm test", "./lint.sh"]],
  ["1. Fix it, verified by npm test\n2. `git push`", ["npm test"]],
  ["verified by npm test  and\r\npytest", ["npm test", "pytest"]],
  ["verified by go test ./... passing", ["go test ./..."]],
  ["verified by pytest tests/test_cart.py -x.", ["pytest tests/test_cart.py -x"]],
  ["verified by running “cargo test” and `./lint.sh --all`", ["cargo test", "./lint.sh --all"]],
  ["verified by npm test and a look at the page", ["npm test"]],
  ["verified by npm test; rm nothing", ["npm test"]],
  ["verified by the checkout benchmark", []],
  ["verified by make sure it works", []],
  ["verified by npm testing", []],
  ["This cannot be verified by npm test", []],
  ["Run `npm test`", ["npm test"]],
  ["verified by npm run", []],
  ["verified by npm run --tag test", []],
  ["verified by `npm run`", []],
  ["verified by npm test in packages/api", ["cd packages/api && npm test"]],
  ["verified by npm test and npm run lint in web/", ["cd web && npm test", "cd web && npm run lint"]],
  ["npm test passes in CI", ["npm test"]],
  ["verified by `cd app && npm test && npm run lint`", ["cd app && npm test", "cd app && npm run lint"]],
  ["verified by `source .venv/bin/activate && pytest`", ["source .venv/bin/activate && pytest"]],
  ["verified by `npm ci && npm test`", ["npm test"]],
  ["verified by `npm test || true`", ["npm test"]],
  ["verified by `npm test | tail -20`", ["npm test | tail -20"]],
  ["verified by make test e2e", ["make test e2e"]],
  ["verified by npm test and ./scripts/e2e.sh", ["npm test", "./scripts/e2e.sh"]],
  ["verified by npm run e2e and npm run contracts", ["npm run e2e", "npm run contracts"]],
  ["verified by `sh check.sh`, `grep -q x f` and `test -f x`", ["sh check.sh", "grep -q x f", "test -f x"]],
  ["`node compare.js` must exit 0", ["node compare.js"]],
  ["`! grep -r TODO src` exits 0", ["! grep -r TODO src"]],
  ["verified by `sleep 1 && test -f out`", ["sleep 1 && test -f out"]],
  ["verified by `cartTotal` and `cart.test.js`", []],
  ["verified by `npm run deploy`", []],
  ["verified by `cargo fmt`", []],
  ["verified by `pytest <file>`", []],
  ["Fix the crash in `npm run build`", ["npm run build"]],
  ["Fix the crash in `node cli.js`", []],
  ["Fix it without breaking npm test", ["npm test"]],
  ["Fix it without running npm test", []],
  ["Do not run npm test, npm run lint or pytest", []],
  ["Don't run npm run build, npm test is enough", ["npm test"]],
  ["Do not use mocks in npm test", ["npm test"]],
  ["Remove `npm run build` warnings", ["npm run build"]],
  ["`npm test` exits 1 right now; make it exit 0", ["npm test"]],
  ["cargo test --lib parser:: passes", ["cargo test --lib parser::"]],
  ["Do not skip npm test", ["npm test"]],
  ["Don't run `npm test` after each edit. In the end `npm test` must pass", ["npm test"]],
  ["Add the route and make tests pass", []],
  ["Make make test pass", ["make test"]],
])("%j binds %j", expectChecks);

test("the project settles what the words leave open", () => {
  expect(bind("verified by make test docs", { read: () => "test:\n\ttrue\ndocs:\n" }).checks).toEqual([
    "make test docs",
  ]);
  expect(bind("verified by npm test in web", { isFolder: (path) => path === "web" }).checks).toEqual([
    "cd web && npm test",
  ]);
  expect(bind("verified by `selftest`", { hasProgram: () => true }).checks).toEqual(["selftest"]);
  expect(bind("verified by `selftest`").checks).toEqual([]);
});

describe("a command that is not the model's to run", () => {
  const warnings = [
    "§ hits the production database so stay away from it. fix the cart",
    "fix the cart. I'll run § myself",
    "fix the cart (§ needs prod creds, leave it)",
    "fix the cart. CI will run § later",
    "почини корзину, § не запускай",
    "§ takes an hour. Don't run it. Fix the cart",
    "steer clear of §",
    "leave § to me",
    "I will run § myself, so fix the cart",
    "§ passes already but hits prod so stay away from it",
    "on no account start §",
    "§ is never to be executed",
    "§ is run by the nightly job",
    "§ 不要运行",
  ];
  test.each(warnings)("%j binds nothing, and spoils no other check", (warning) => {
    for (const command of ["npm run test:e2e", "npm run build", "`make check`"]) {
      expectChecks(warning.replace("§", command), []);
      expectChecks(`npm test must pass. ${warning.replace("§", command)}`, ["npm test"]);
    }
  });

  test.each([
    ["Fix the cart. We also have npm run test:e2e", "npm run test:e2e"],
    ["Fix the cart, then run `./gradlew integrationTest`", "./gradlew integrationTest"],
    ["Fix the cart. npm run test:api talks to staging", "npm run test:api"],
    ["Fix the cart. There is `make check`. It wipes the shared database", "make check"],
    ["Fix the cart, verified by npm test; npm run smoke needs a token", "npm run smoke"],
  ])("%j only lists %j", (objective, command) => {
    expect(bind(objective).checks).not.toContain(command);
    expect(bind(objective).unbound).toContain(`\`${command}\``);
  });

  test.each([
    "make § pass",
    "fix §",
    "§ is failing, fix it",
    "Fix the cart, verified by §",
    "run § and make sure it passes",
    "CI runs § and it must pass",
    "Fix the cart without breaking §",
    "explain why § fails and fix it",
  ])("%j asks for it", (words) => expectChecks(words.replace("§", "npm run test:e2e"), ["npm run test:e2e"]));
});

test.each([
  "npm test -- -u",
  "npx jest --updateSnapshot",
  "vitest run --update",
  "pytest --snapshot-update",
  "cargo test -- --bless",
  "go test ./... -update",
  "UPDATE_SNAPSHOTS=1 npm test",
  "TRYBUILD=overwrite cargo test",
  "make test UPDATE_GOLDEN=1",
  "npm run lint -- --fix",
  "biome check --write .",
  "rubocop -A",
  "npm run test:bless",
])("%j rewrites files, so it never binds", (command) => {
  for (const objective of [`verified by ${command}`, `\`${command}\` must pass`]) expectChecks(objective, []);
});

test.each(["python -u -m pytest", "INSTA_UPDATE=no cargo test", "diff -u a b", "pytest tests/test_update.py"])(
  "%j rewrites nothing",
  (command) => expectChecks(`verified by \`${command}\``, [command]),
);

test.each([
  [
    "$ npm test\n\n> shop@1.0.0 test\n> jest --coverage\n\nFAIL src/cart.test.js\n › 1 snapshot failed. Inspect your code changes or run `npm test -- -u` to update them.",
    ["npm test"],
  ],
  ["> jest --coverage", []],
  ["$ npm test\n> test\n> npm run build && jest", ["npm test"]],
  ["$ yarn test\nyarn run v1.22.19\n$ jest --ci\nerror Command failed with exit code 1.", ["yarn test"]],
  ["$ cargo test\nstale cache, see `cargo build -v`\nerror: could not compile `shop`", ["cargo test"]],
  ["Run `npm audit` for details.", []],
])("of the paste %j, only what the user typed binds", (paste, checks) => {
  expectChecks(`fix this:\n${paste}`, checks);
  expectChecks(`fix this:\n${fence(paste)}`, checks);
  expectChecks(`${paste}\n\nand run npm run lint`, [...checks, "npm run lint"]);
});

test.each([
  ...["pytest", "jest", "vitest", "tsc", "mypy", "eslint", "pytest -q", "vite build"].map((tool) => [
    `make ${tool} pass`,
    [tool],
  ]),
  ["please make pytest green", ["pytest"]],
  ["fix the cart and make pytest pass", ["pytest"]],
  ["make pytest and npm test pass", ["pytest", "npm test"]],
  ["make pytest faster", []],
  ["why does `npm test` fail? don't change anything", []],
  ["Is the cart slow? Speed it up and run npm test", ["npm test"]],
  ["npm test passes, no changes.", ["npm test"]],
  ["## Checks\n- npm test\n- npm run test:e2e hits production", ["npm test"]],
  ["why doesn't npm test pass?", []],
  ["why does npm test fail? fix it", ["npm test"]],
  ["npm test fails. don't change anything in test/", ["npm test"]],
  ["npm test cart should pass", ["npm test cart"]],
  ["npm test itself should pass", ["npm test"]],
  ["tests + lint pass (npm test / npm run lint)", ["npm test", "npm run lint"]],
  ["> npm test must pass", ["npm test"]],
])("%j binds %j", expectChecks);

test("a target named after a tool is preferred, unless the tool's arguments follow", () => {
  const project = { read: (path) => (path === "Makefile" ? "pytest:\n\tpytest -x\n" : null) };
  expect(bind("make pytest pass", project).checks).toEqual(["make pytest"]);
  expect(bind("make pytest -q pass", project).checks).toEqual(["pytest -q"]);
});

test.each([
  ["fix mypy errors", [], {}, null],
  ["fix mypy errors", ["mypy"], {}, null],
  ["fix mypy errors", ["mypy"], { "mypy.ini": "[mypy]\nfiles = src" }, "mypy"],
  ["fix mypy errors", [], { Makefile: "mypy:\n\tmypy src" }, "make mypy"],
  ["fix eslint warnings", ["node_modules/.bin/eslint"], { "eslint.config.js": "" }, "eslint"],
  ["fix eslint warnings", [], { "package.json": '{"scripts":{"lint":"eslint src"}}' }, "npm run lint"],
  ["fix eslint warnings", [], { "package.json": '{"scripts":{"lint":"eslint --fix src"}}' }, null],
  ["fix eslint warnings", [], { "package.json": "{" }, null],
])("%j with the programs %j and the files %j binds %j", (objective, programs, files, check) => {
  const project = { hasProgram: (name) => programs.includes(name), read: (path) => files[path] ?? null };
  const { checks, unbound } = bind(objective, project);
  expect([checks, unbound.length]).toEqual(check ? [[check], 0] : [[], 1]);
});

describe("documents", () => {
  test.each([
    [`## Verified by\n\n${fence("# quick first", "npm test  # all", "sh smoke.sh")}`, ["npm test", "sh smoke.sh"]],
    [`## Acceptance\r\n\r\n\`\`\`console\r\n$ pytest -q\r\n3 passed\r\n\`\`\`\r\n`, ["pytest -q"]],
    [`Verified by:\n${fence("cd api", "npm ci", "npm test \\", "  --silent")}`, ["cd api && npm test --silent"]],
    [`## Usage\n${fence("node cli.js add 1", "npm run dev", "git diff")}`, []],
    [
      "## Acceptance\n- [ ] `./run.sh demo`\n- [ ] `cli export` writes a file\n## Later\n- `./ship.sh now`",
      ["./run.sh demo"],
    ],
    ["## Out of scope\n- `npm run test:e2e`\n## Steps\n1. Run `npm test`", ["npm test"]],
    ["```yaml\nrun: npm test\n```", []],
  ])("%j binds %j, mentioned or as the objective", (document, checks) => {
    expect(bindObjective("Implement @TASK.md", [document], EMPTY)).toMatchObject({ checks, checksAreTheAsk: false });
    expectChecks(document, checks);
  });

  test("the objective's checks come first, and what it forbids stays unbound", () => {
    const document = "Verified by `npm run lint`, `npm run build` and `npm test`";
    const { checks } = bindObjective("Do @a.md until npm test passes. Do not run npm run build", [document], EMPTY);
    expect(checks).toEqual(["npm test", "npm run lint"]);
  });

  test("a file that a document mentions is no proof", () => {
    expect(bindObjective("Do @plan.md", ["Update `README.md`"], EMPTY).file).toBeNull();
  });
});

test.each([
  ["Fix the cart total, verified by npm test", []],
  ["make `npm test` pass", []],
  ["Make the cart tests pass, verified by npm test and npm run lint", []],
  ["Fix the 10% discount, verified by npm test, and keep the API", []],
  ["Fix it, verified by a careful review", ["verified by a careful review"]],
  ["Fix it, verified by `git diff`", ["verified by `git diff`"]],
  ["Fix it, verified by npm test and a look at the page", ["verified by a look at the page"]],
  ["npm test exits 0 and the no-network suite is green", ["the no-network suite is green"]],
  ["npm test exits 0, `git diff --stat` is empty", ["`git diff --stat` is empty"]],
  ["Get coverage to 100%, verified by npm run coverage", ["coverage to 100%"]],
  ["Answer in under 200 ms, verified by npm test", ["under 200 ms"]],
  ["Verified by:\n- npm test\n- a look at the page", ["a look at the page"]],
])("%j leaves %j unbound", (objective, unbound) => {
  expect(bind(objective).unbound).toEqual(unbound);
});

test("what is unbound is quoted briefly", () => {
  const { unbound } = bind(Array.from({ length: 30 }, (_, at) => `verified by ${at} ${"eyes ".repeat(30)}`).join("\n"));
  expect(unbound.map((quote) => quote.length)).toEqual(Array(10).fill(80));
});

test.each([
  ["Fix the cart total, verified by npm test", true],
  ["make `npm test` pass", true],
  ["npm test exits 0", true],
  ["get cargo test green", true],
  ["fix the failing tests so that npm test passes", true],
  ["make npm test pass pls", true],
  ["npm test is failing, fix it", true],
  ["fix npm test and npm run lint", true],
  ["Fix the cart, verified by npm test. Don't touch the API", true],
  ["Fix the cart, verified by npm test. Then write the docs and bump the version", false],
  ["Fix the cart, verified by npm test. Bump the version", false],
  ["Fix the cart", false],
  ["Fix the cart, verified by npm test. Then add a coupon field.", false],
  ["Run `npm test`", false],
  ["Fix the crash in `npm run build`", false],
  ["Fix `a.js` so that npm test passes", false],
  ["Add pagination and make `npm test` pass", false],
  ["`npm test` exits 0 with no test skipped", false],
  ["npm test passes 并添加分页", false],
  ["Get coverage to 100%, verified by npm run coverage", false],
  [`# Refunds\n1. Add the model\n2. Add the route\n## Verified by\n${fence("npm test")}`, false],
])("%j asks only for its checks: %j", (objective, expected) => {
  expect(bind(objective).checksAreTheAsk).toBe(expected);
});

test.each([
  ["Fix `src/footer.ts`, verified by npm test", "src/footer.ts"],
  ["Fix `cart.js`, verified by `node test.js`", "cart.js"],
  ["Update “docs/my notes.md” for Node.js", "docs/my notes.md"],
  ["Write a short report to /tmp/out.md.", "/tmp/out.md"],
  ["Create `hello.txt`", "hello.txt"],
  ["Fix `a.ts` and b.ts", undefined],
  ["Fix the bug that `a.ts` shows", undefined],
  ["Do not edit `a.ts`", undefined],
  ["Fix `total()`", undefined],
  ["Refactor `src/`", undefined],
  ["Fix `cart.test.cjs` without touching the test itself, verified by node --test", undefined],
  ["Fix `a.ts` without changing that file", undefined],
  ["Do not ever edit `a.ts`", undefined],
  ["Add refunds. Update `README.md` if needed", undefined],
  ["# Plan\nAdd refunds, and update `README.md`", undefined],
  ["1. Add refunds\n2. Update `README.md`", undefined],
])("%j names the file %j", (objective, path) => {
  expect(bind(objective).file?.path).toBe(path);
});

test.each([
  ...[
    " ",
    "\n",
    "`",
    "`a` ",
    "a",
    "a/",
    "a.",
    "1",
    "(",
    "*",
    "- a\n",
    "a,\n",
    "```\n",
    "cd a && ",
    "A=1 ",
    "npx ",
    "npm test ",
  ],
  ...["verified by ", "make test and ", "pytest -k '", "do not run ", "`$(`", "create ", "coverage "],
  ...["$ a\n", "> a\n", "fix the ", "fix mypy errors ", "make pytest ", "why ", "`a --a-a-", "no changes "],
  `\`${"$(".repeat(900)}\``,
  `\`${"a||".repeat(600)}a\``,
])("32,000 characters of %j take little time", (piece) => {
  const text = piece.repeat(Math.ceil(32_000 / piece.length));
  const start = performance.now();
  bindObjective(`x${text}x`, [`\`\`\`\n${text}`, text], EMPTY);
  expect(performance.now() - start).toBeLessThan(2000);
});

describe("in a folder", () => {
  const cwd = mkdtempSync(join(tmpdir(), "objective-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  mkdirSync(join(cwd, "docs"));
  const files = {
    "TASK.md": "Add refunds\r\n",
    "my plan.txt": "Plan",
    NOTES: "Notes",
    "cart.ts": "code",
    ".env": "KEY=1",
    "secrets.txt": "KEY=1",
    "latin.md": Buffer.from([0xe9]),
    "long.md": "a".repeat(99_999),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  symlinkSync(join(cwd, ".env"), join(cwd, "link.md"));

  test("a line that is only a file stands for its text", () => {
    expect(readObjective("@TASK.md", cwd)).toEqual({ objective: "Add refunds", documents: [] });
  });

  test.each([
    ["Implement @TASK.md.", ["TASK.md"]],
    ['Follow @"my plan.txt" (and @NOTES), then @TASK.md, as @./TASK.md says', ["my plan.txt", "NOTES", "TASK.md"]],
    ["@TASK.mdを実装して ください", ["TASK.md"]],
    ["@TASK.mdを実装して", ["TASK.md"]],
    ["Bump @scope/pkg in @cart.ts and @docs, and tell me@TASK.md", []],
    ["Read @.env, @secrets.txt and @link.md", []],
    ["Create @NEW.md and keep @NEW.md short", []],
    ["Write the findings to @report.md", []],
  ])("%j mentions %j", (line, paths) => {
    const { objective, documents } = readObjective(line, cwd);
    expect([objective, documents.map(({ path }) => path)]).toEqual([line, paths]);
  });

  test.each([
    ["@gone.md", /gone\.md does not exist/],
    ["Implement @gone.md", /gone\.md, which does not exist/],
    ["Write the code described in @gone.md", /gone\.md, which does not exist/],
    ["Implement @latin.md", /latin\.md is not UTF-8/],
    ["Implement @TASK.md and @long.md", /long\.md.*100,000/],
  ])("%j is refused", (line, message) => {
    expect(() => readObjective(line, cwd)).toThrow(message);
  });

  test("the project answers from the disk", () => {
    const { hasProgram, isFolder, read } = projectAt(cwd);
    expect(["node", "cd", "no-such-program", "./cart.ts"].map(hasProgram)).toEqual([true, true, false, false]);
    expect(["docs", "NOTES", "NOTES/a"].map(isFolder)).toEqual([true, false, false]);
    expect(["NOTES", "docs", "gone"].map(read)).toEqual(["Notes", null, null]);
  });
});
