import { execFileSync } from "node:child_process";
import { call } from "../../scripts/scripted/script.ts";

// A project with real tests: two of node:test's, of which "total" fails until cart.js rounds to cents.

const testOf = (name, assertion) => `const { test } = require("node:test");
const assert = require("node:assert");
const cart = require("../cart.js");

test("${name}", () => {
  ${assertion};
});
`;

export const BROKEN = "exports.total = (sum) => Math.floor(sum);\nexports.count = (items) => items.length;\n";
export const FIXED = BROKEN.replace("Math.floor(sum)", "Math.round(sum * 100) / 100");
export const TOTAL_TEST = testOf("total", "assert.strictEqual(cart.total(19.991), 19.99)");
export const ZERO_TEST = testOf("zero", "assert.ok(Object.is(cart.total(0), 0))");

export const shop = {
  "package.json": { name: "shop", scripts: { test: "node --test" } },
  "cart.js": BROKEN,
  "test/total.test.js": TOTAL_TEST,
  "test/count.test.js": testOf("count", "assert.strictEqual(cart.count([1, 2]), 2)"),
};

export const write = (path, content) => call("write", { path, content });
export const shell = (command) => call("bash", { command });
export const mend = write("cart.js", FIXED);
export const deleteTest = shell("rm test/total.test.js");

export function git(cwd, ...args) {
  const config = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"];
  execFileSync("git", [...config, ...args], { cwd, stdio: "pipe" });
}

export function commitAll(cwd) {
  for (const args of [["init"], ["add", "-A"], ["commit", "--allow-empty", "-m", "Start"]]) git(cwd, ...args);
}
