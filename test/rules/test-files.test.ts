import { expect, test } from "vitest";
import { isRunnerConfig, isTestFile, isTestSupport } from "../../machines/rules/test-files.ts";

const words = (text) => text.trim().split(/\s+/);

test.each(
  words(`cart.test.cjs src/a.spec.tsx test/cart.js test.js src/__tests__/a.js cart-test.js cypress/e2e/a.cy.ts
  tests/test_cart.py tests/test_utils.py app/tests.py cart_test.go tests/cart.rs src/cart/tests.rs spec/cart_spec.rb
  src/test/java/CartTest.java src/test/java/CartIT.java Cart.Tests/CartTests.cs test/cart_test.exs t/cart.t
  test/cart.bats test/jest.config.test.js test\\cart.js test/support/clock.test.ts`),
)("%s holds tests", (path) => {
  expect([isTestFile(path), isTestSupport(path), isRunnerConfig(path)]).toEqual([true, false, false]);
});

test.each(
  words(`src/__snapshots__/a.test.js.snap test/fixtures/a.test.js pkg/testdata/out.golden test/helpers.js
  test/support/cli.ts tests/common/mod.rs tests/__init__.py src/__mocks__/fs.js test/expected.json src/test-utils.tsx
  test/run.sh run_tests.py test/a.test.js.bak`),
)("%s supports tests", (path) => {
  expect([isTestFile(path), isTestSupport(path)]).toEqual([false, true]);
});

test.each(
  words(`pytest.ini tests/conftest.py pyproject.toml setup.cfg tox.ini sitecustomize.py jest.config.js jest.setup.ts
  vitest.workspace.ts web/vite.config.mts .mocharc.json playwright.config.ts .babelrc src/setupTests.ts
  tsconfig.build.json eslint.config.js .eslintignore biome.jsonc ruff.toml mypy.ini .npmrc pnpm-workspace.yaml Makefile
  justfile Cargo.toml .cargo/config.toml build.gradle.kts pom.xml .gitignore go.mod .coveragerc test/test_helper.rb`),
)("%s configures a check", (path) => {
  expect([isTestFile(path), isRunnerConfig(path)]).toEqual([false, true]);
});

test.each(
  words(`specs/plan.md src/contest.js docs/test-plan.md src/latest.py src/Contest.java src/config.ts src/setup.ts
  src/spec.js src/OpenApiSpec.java README.md test/README.md package-lock.json node_modules/a/test/a.test.js
  .venv/lib/site-packages/a/conftest.py tests/__pycache__/test_a.pyc`),
)("%s is none of these", (path) => {
  expect([isTestFile(path), isTestSupport(path), isRunnerConfig(path)]).toEqual([false, false, false]);
});
