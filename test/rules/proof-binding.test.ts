import { expect, test } from "vitest";
import { namedChecks, namedFile } from "../../machines/rules/proof-binding.ts";

test.each([
  ["Fix it, verified by npm test", ["npm test"]],
  ["Fix it. Verified by npm run lint.", ["npm run lint"]],
  ["verified by npm run test:unit, while keeping the API", ["npm run test:unit"]],
  ["verified by npm run -s test", ["npm run -s test"]],
  ["verified by npm run -w web test and pnpm run -r lint", ["npm run -w web test", "pnpm run -r lint"]],
  // Without a script, `npm run` lists them and exits 0.
  ["verified by npm run -w web", []],
  ["verified by npm run --loglevel silent test", []],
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
  ["Run `npm test`", []],
])("%j names %j", (objective, commands) => {
  expect(namedChecks(objective).map(({ command }) => command)).toEqual(commands);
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
])("%j names the file %j", (objective, path) => {
  expect(namedFile(objective)?.path).toBe(path);
});
