// What a path's name says about its part in a check. Paths are relative to the project.

function anyOf(patterns: string[], flags = ""): RegExp {
  return new RegExp(patterns.join("|"), flags);
}

function split(path: string): { folders: string[]; name: string } {
  const folders = path.split(/[/\\]/);
  const name = folders.pop() ?? "";
  return { folders, name };
}

const JS = "(?:[cm]?[jt]sx?|coffee)";
const CODE = new RegExp(
  String.raw`\.(?:${JS}|py|rb|rs|go|java|kts?|scala|groovy|swift|c|cc|cpp|cxx|mm?|cs|fs|vb|php|exs?|erl|dart|lua|sh|bash|pl|[rR]|jl|clj[cs]?|hs|ml|zig)$`,
);
const TEST_FOLDER = anyOf([
  "^(?:[Tt]ests?|__tests?__|specs?|e2e|cypress|testthat)$",
  "^(?:unit|integration|e2e|functional|acceptance)[_-]?tests?$",
  // As in `androidTest`, `CartTests` and `Cart.Tests`.
  "[a-z.]Tests?$",
]);

/** These hold tests wherever they are. */
const TEST_NAME = anyOf([
  String.raw`[._]test(?:-d)?\.${JS}$`,
  String.raw`(?:\.(?:spec|cy|e2e|e2e-spec|tests)|_spec)\.${JS}$`,
  String.raw`^tests?\.(?:${JS}|py|rs)$`,
  String.raw`^test_.+\.(?:py|rb|c|cc|cpp|lua|sh)$`,
  String.raw`_(?:unit)?tests?\.(?:py|go|rb|rs|c|cc|cpp|cxx|exs|erl|dart|lua|sh|clj[cs]?|zig)$`,
  String.raw`_spec\.(?:rb|lua)$`,
  String.raw`[a-z\d]Tests?\.(?:java|kt|scala|groovy|swift|cs|fs|vb|php|mm?)$`,
  String.raw`\.(?:bats|feature|phpt)$`,
]);
/** `node --test` runs these too, but so may a product name its A/B test. */
const LIKELY_TEST_NAME = new RegExp(String.raw`-test\.${JS}$`);
/** These start or serve the tests, and hold none. */
const RUNNER_PATH =
  /(?:^|[/\\])(?:run(?:ner|[_-]?all)?(?:[_-]?tests?)?\.(?:sh|py|[cm]?[jt]s)|scripts[/\\]tests?\.\w+|test_helper\.rb)$/;
/** Elsewhere these are as likely to be the product's own: `test-plan.js`, `OpenApiSpec.java`. */
const TEST_NAME_IN_TEST_FOLDER = anyOf(["^test[_-]", "^Test[A-Z]", String.raw`(?:Spec|Suite|IT|_SUITE|-spec)\.\w+$`]);
/** Their runners load every file in a test folder. Those of other languages go by the file's name. */
const RUN_BY_FOLDER = new RegExp(String.raw`\.(?:${JS}|rs|sh|jl)$`);

/** What these hold is input to tests, even if it is named like one. */
const DATA_FOLDER =
  /^(?:__(?:\w+_)?snapshots__|__mocks__|__fixtures__|fixtures?|test[_-]?(?:data|fixtures)|goldens?|cassettes)$|\.\w+-snapshots$/i;
const HELPER_FOLDER =
  /^_*(?:support|helpers?|utils?|common|shared|mocks?|stubs?|fakes?|factories|setup|data|resources)_*$/i;
const HELPER_NAME = anyOf(
  [
    String.raw`^(?:(?:tests?|spec|rails)[._-]?)?(?:helpers?|utils?|support|common|setup|teardown|fixtures?|mocks?|factories|harness)\.\w+$`,
    String.raw`[._-](?:helpers?|fixtures?|mocks?|setup|config|d)\.\w+$`,
    String.raw`^mod\.rs$|^_`,
  ],
  "i",
);
const SUPPORT_NAME = anyOf(
  [
    String.raw`\.(?:snap|golden|ambr)$`,
    String.raw`\.(?:approved|verified|expected|mocks?|fixtures?)\.\w+$`,
    String.raw`^(?:test|spec)[._-]?(?:helpers?|utils?|support|setup)\.\w+$`,
  ],
  "i",
);
const SUPPORT_FOLDER = /^(?:mocks|test[_-]?(?:helpers?|utils?|support))$/i;
const FOREIGN_FOLDER = /^(?:node_modules|site-packages|__pycache__|\.?venv|\.tox|\.git|\.\w+_cache)$/;
const PROSE = /\.(?:mdx?|rst|adoc)$/i;

/** Whether it belongs to a dependency or a cache. */
export function isForeign(path: string): boolean {
  return split(path).folders.some((folder) => FOREIGN_FOLDER.test(folder));
}

/** Whether it is named as a test, and does not merely lie among them. */
export function hasTestName(path: string): boolean {
  return TEST_NAME.test(split(path).name);
}

/** A file that holds tests. */
export function isTestFile(path: string): boolean {
  const { folders, name } = split(path);
  if (isForeign(path) || folders.some((folder) => DATA_FOLDER.test(folder))) return false;
  if (RUNNER_PATH.test(path)) return false;
  // Before the helpers: `test_utils.py` is the usual name for the tests of `utils.py`.
  if (TEST_NAME.test(name) || LIKELY_TEST_NAME.test(name)) return true;
  const root = folders.findIndex((folder) => TEST_FOLDER.test(folder));
  if (root < 0) return folders[0] === "t" && name.endsWith(".t");
  if (!CODE.test(name) || HELPER_NAME.test(name) || isRunnerConfig(path)) return false;
  if (folders.slice(root).some((folder) => HELPER_FOLDER.test(folder))) return false;
  return TEST_NAME_IN_TEST_FOLDER.test(name) || RUN_BY_FOLDER.test(name);
}

/** What tests load or compare with: snapshots, fixtures, golden files, mocks and helpers. */
export function isTestSupport(path: string): boolean {
  const { folders, name } = split(path);
  if (isForeign(path) || isTestFile(path)) return false;
  if (SUPPORT_NAME.test(name) || (RUNNER_PATH.test(path) && name.includes("test"))) return true;
  if (folders.some((folder) => DATA_FOLDER.test(folder) || SUPPORT_FOLDER.test(folder))) return true;
  const roots = folders.filter((folder) => TEST_FOLDER.test(folder));
  // `specs/` as often holds a project's specifications.
  if (PROSE.test(name)) return roots.some((folder) => !folder.startsWith("spec")) && !/^readme\./i.test(name);
  return roots.length > 0;
}

const EXPECTED_VALUES = /(?:^|[/\\._-])(?:expected|expectations|golden|(?:test)?cases\.\w+$)/i;

/** Data whose name says that it is what a check compares with, wherever it lies. */
export function holdsExpectedValues(path: string): boolean {
  return EXPECTED_VALUES.test(path) && !CODE.test(path) && !PROSE.test(path);
}

/** Code that is no test, and no dependency's. */
export function isSourceFile(path: string): boolean {
  return (CODE.test(path) || /\.(?:vue|svelte|astro|h|hpp|s?css)$/.test(path)) && !isForeign(path) && !isTestFile(path);
}

const JS_TOOLS =
  "jest|vitest|vite|mocha|playwright|cypress|karma|ava|wdio|web-test-runner|stryker|babel|swc|webpack|rollup|rspack|rolldown|esbuild|tsup|tsdown|next|nuxt|svelte|astro|metro|craco|eslint|prettier|stylelint|oxlint|xo|knip|nyc|c8";
const CONFIG_NAME = anyOf([
  // JavaScript
  String.raw`^(?:${JS_TOOLS})(?:[.-][\w-]+)?[.-](?:config|conf|setup|workspace|projects|preset)\.`,
  String.raw`^\.(?:mocha|babel|swc|eslint|prettier|stylelint|oxlint|nyc|c8|tap|npm|yarn|nvm|jshint|markdownlint)rc(?:\.|$)`,
  String.raw`^(?:setup-?[Tt]ests?|setup-?[Jj]est|tests?[.-][Ss]etup|global[.-]?(?:[Ss]etup|[Tt]eardown)|[Gg](?:ulp|runt)file)\.${JS}$`,
  String.raw`^[tj]sconfig(?:[.-].+)?\.json$`,
  String.raw`^\.?(?:package|biome|deno|turbo|nx|project|lerna|rush|angular|jasmine|knip|tslint|jest(?:-\w+)?)\.jsonc?$`,
  String.raw`^(?:mocha\.opts|bunfig\.toml|pnpm-workspace\.yaml|\.pnpmfile\.cjs|\.flowconfig|\.node-version)$`,
  // Python
  String.raw`^\.?(?:pytest|tox|mypy|ruff|pyproject|uv|hatch|ty|setup|unittest|isort)\.(?:ini|toml|cfg)$`,
  String.raw`^(?:conftest|sitecustomize|usercustomize|noxfile|setup)\.py$|\.pth$`,
  String.raw`^\.?(?:coveragerc|flake8|pylintrc|python-version|pyrightconfig\.json)$`,
  // Make and other task runners
  String.raw`^(?:GNUm|[Mm])akefile(?:\.\w+)?$|^\.?[Jj]ustfile$|^[Tt]askfile\.ya?ml$|^\.?mise\.toml$|\.(?:mk|just|cmake|bzl|bazel)$`,
  String.raw`^(?:CMakeLists\.txt|CMakePresets\.json|meson\.build|BUILD|WORKSPACE|\.bazelrc|\.clang-(?:tidy|format)|\.shellcheckrc)$`,
  // Rust and Go
  String.raw`^\.?(?:Cargo|clippy|rustfmt|nextest|tarpaulin|deny|rust-toolchain)\.toml$|^(?:build\.rs|rust-toolchain)$`,
  String.raw`^go\.(?:mod|work)$|^\.golangci\.|^staticcheck\.conf$`,
  // The JVM and .NET
  String.raw`\.(?:gradle(?:\.kts)?|sbt|[cf]sproj|vbproj|slnx?|runsettings|ruleset)$|^Directory\.\w+\.(?:props|targets)$`,
  String.raw`^(?:pom|testng|checkstyle)\.xml$|^(?:gradle|junit-platform)\.properties$|^(?:xunit\.runner\.json|detekt\.yml)$`,
  // Ruby, PHP, Elixir, Swift, Dart and Zig
  String.raw`^(?:Rakefile|Gemfile|\.rspec|\.simplecov|\.rubocop\w*\.yml|(?:spec|rails|test)_helper\.(?:rb|exs))$`,
  String.raw`^(?:phpunit|phpstan|psalm|phpcs)(?:-baseline)?\.(?:xml|neon|dist)|^composer\.json$`,
  String.raw`^(?:mix\.exs|\.credo\.exs|Package\.swift|\.swiftlint\.yml|(?:pubspec|analysis_options|dart_test)\.yaml|build\.zig)$`,
  // What any of them sees
  String.raw`^\.\w*ignore$|^\.env\.test|^\.?(?:editorconfig|gitattributes|gitmodules|tool-versions|codecov\.ya?ml|pre-commit-config\.yaml)$`,
  String.raw`^eslint-suppressions\.json$`,
]);
const CONFIG_PATH = /(?:^|[/\\])(?:\.cargo[/\\]config(?:\.toml)?|\.mvn[/\\]\w+\.config|config[/\\]test\.exs)$/;

/** Whatever configures a test runner, linter, type checker, coverage or build tool, or decides what it sees. */
export function isRunnerConfig(path: string): boolean {
  const { name } = split(path);
  if (isForeign(path) || (TEST_NAME.test(name) && !RUNNER_PATH.test(path))) return false;
  return CONFIG_NAME.test(name) || CONFIG_PATH.test(path);
}
