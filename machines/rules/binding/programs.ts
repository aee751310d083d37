// What is known about programs, as data. `kinds.ts` applies it.
import { setOf } from "./patterns.ts";

/** Each runs the command that follows it. */
export const WRAPPERS = setOf("npx bunx pnpx uvx time env timeout xvfb-run cross-env nice command");
/** Each runs the command that follows one of these subcommands. */
export const WRAPPING_SUBCOMMANDS = new Map(
  Object.entries({
    uv: "run",
    poetry: "run",
    pipenv: "run",
    pipx: "run",
    rye: "run",
    bundle: "exec",
    npm: "exec",
    pnpm: "exec dlx",
    yarn: "exec dlx",
    bun: "x",
  }).map(([program, subcommands]) => [program, setOf(subcommands)]),
);

/** Each runs one script of the project's, named after it or after its `run`. */
export const SCRIPT_RUNNERS = setOf("npm pnpm yarn bun deno composer mise pdm hatch pixi turbo nx lerna moon poe rush");
/** Each runs all the targets that follow it. */
export const TARGET_RUNNERS = setOf("make gmake just task rake gradle gradlew mvn mvnw sbt ant mage invoke lein");
/** Each runs the file that follows it. */
export const INTERPRETERS = setOf("sh bash zsh node tsx ts-node python py ruby perl php pwsh Rscript");

/** A check whatever follows, unless that is one of the flags or subcommands below. */
export const CHECKERS = setOf(`
  pytest py.test unittest tox nox mypy pyright basedpyright pylint flake8 bandit compileall behave
  jest vitest mocha ava tsc tsgo vue-tsc svelte-check eslint oxlint stylelint markdownlint markdownlint-cli2 knip
  rspec rubocop phpunit pest phpstan psalm phpcs ctest ninja bats shellcheck hadolint yamllint actionlint tflint
  staticcheck gotestsum swiftlint ktlint detekt xcodebuild msbuild luacheck busted clang-tidy cppcheck
`);

/** A check with one of these subcommands. */
export const CHECKING_SUBCOMMANDS = new Map(
  Object.entries({
    cargo: "test check clippy build nextest doc audit deny tarpaulin llvm-cov miri",
    go: "test vet build",
    dotnet: "test build",
    swift: "test build",
    zig: "test build",
    mix: "test compile credo dialyzer",
    dart: "test analyze",
    flutter: "test analyze build",
    bazel: "test build",
    bazelisk: "test build",
    cabal: "test build",
    stack: "test build",
    dune: "test build runtest",
    lake: "test build",
    gleam: "test build check",
    meson: "test compile",
    forge: "test build",
    hardhat: "test compile",
    rails: "test",
    artisan: "test",
    "manage.py": "test check",
    ruff: "check",
    ty: "check",
    biome: "check lint ci",
    "golangci-lint": "run",
    "pre-commit": "run",
    playwright: "test",
    cypress: "run",
    vite: "build",
    next: "build lint",
    nuxt: "build typecheck",
    astro: "build check",
    ng: "test build lint e2e",
    mkdocs: "build",
    docker: "build",
    nix: "build",
    terraform: "validate test",
    tofu: "validate test",
    helm: "lint",
    buf: "lint build",
    dbt: "test",
  }).map(([program, subcommands]) => [program, setOf(subcommands)]),
);

/** A check only with one of these flags. */
export const CHECKING_FLAGS = new Map([
  ["node", /^--(?:test|check)$/],
  ["cmake", /^--build$/],
]);
/** The words that may follow a checking program's name, or its subcommand, as part of it. */
export const FURTHER_SUBCOMMANDS = setOf("run analyse analyze check");

/** These rewrite files, unless a flag makes them only compare. */
export const FORMATTERS = setOf("prettier black isort gofmt goimports rustfmt clang-format shfmt stylua");
export const ONLY_COMPARES = /^--(?:check(?:-only|-formatted)?|verify-no-changes|set-exit-if-changed|list-different)$/;

/** With one of these, a command sets something up, publishes or never ends. */
export const ACTING_FLAG = /^--(?:watch(?:All)?|ui|open|init|push)(?:=true)?$/i;
/** With one of these, a command checks nothing. */
export const DISPLAYING_FLAG = /^--(?:help|version|list|listTests|collect-only)$/;

/** These exit 0 whatever they show. */
export const DISPLAYS = setOf(`
  git gh rg grep egrep ag cat bat ls tree find fd head tail less wc echo printf pwd du df ps jq sed awk sort uniq tee
  cut tr curl wget which stat file date sleep open
`);
/** The flags that put the answer of a displaying program in its exit code. */
export const ASSERTING_FLAGS = new Map([
  ["grep", /^(?:-[a-zA-Z]*q[a-zA-Z]*|--quiet)$/],
  ["rg", /^(?:-[a-zA-Z]*q[a-zA-Z]*|--quiet)$/],
  ["git", /^--(?:exit-code|quiet|check)$/],
  ["jq", /^(?:-e|--exit-status)$/],
  ["curl", /^(?:-[a-zA-Z]*f[a-zA-Z]*|--fail)$/],
]);
/** These only assert, so they are commands even where no such program is found. */
export const ASSERTIONS = setOf("test [ diff cmp");
/** These prepare the shell for the commands after them. */
export const SETUP = setOf("cd pushd export source . set unset");
export const ACTING_PROGRAMS = setOf("rm mv cp kill pkill sudo ssh scp rsync vercel netlify nodemon uvicorn gunicorn");

/** The parts of a script's or a target's name that make it a check. */
export const CHECK_WORDS = setOf(`
  test tests unittest spec specs e2e unit integration smoke coverage cov lint lints check checks typecheck types tsc
  build compile assemble verify validate vet ci qa gate clippy analyze eslint jest vitest pytest mypy
`);
/** The parts of a name, and the subcommands, that make a command do something other than check. */
export const ACTION_WORDS = setOf(`
  deploy publish release install uninstall add remove upgrade sync migrate seed reset drop destroy delete apply push
  commit dev start serve server runserver preview up down clean setup init format fmt generate codegen
`);
/** These outweigh a check word in the same name, as in `test:watch`. */
export const ACTING_MODES = setOf(`
  watch ui open debug deploy publish push fix autofix write update u bless accept approve regen regenerate record
`);

/** In prose these are more often words than programs. */
export const ALSO_ENGLISH = setOf(`
  make just task go next swift mix stack rake ant invoke lake dune forge black behave pest ninja bats moon rush hatch
  time command nice env timeout
`);

/** The long flags of a script runner's `run` that surely take no value. */
export const RUN_SWITCH = /^--(?:silent|quiet|recursive|workspaces|if-present|parallel|stream|bun)$/;
/** Flags that take a value in these programs only: in pytest and npm, `-s` takes none. */
export const OWN_VALUE_FLAGS = new Map([
  ["cargo", /^-[ADW]$/],
  ["unittest", /^-s$/],
  ["pytest", /^-W$/],
]);
/** These take the next word as their value, as in `pytest -k cart`. */
export const TAKES_VALUE = new RegExp(
  `^(?:-(?:[cfjkmnoptwCEFP]|pl|run|tags|count|timeout|scheme|destination|bench)|--(?:${[
    "filter|grep|package|project|tests?|features|workspace|prefix|cwd|dir|directory|config(?:uration)?|loglevel",
    "max-warnings|maxfail|reporter|target|bin|profile|manifest-path|with|extra|group|python|timeout|select|ignore",
    "exclude|test-dir|preset|build|testNamePattern|testPathPatterns?|testsuite|level|cov-fail-under|spec|scope|mode",
  ].join("|")}))$`,
);
