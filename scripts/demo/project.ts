import type { Files } from "../scripted/sandbox.ts";

export const TASK = "Fix the cart total";
export const BROKEN = "Math.floor(sum)";
export const FIXED = "Math.round(sum * 100) / 100";

/** A sample project whose one test fails. */
export const project: Files = {
  "package.json": { name: "cart", type: "module", scripts: { test: "node cart.test.js" } },
  "cart.js": `export function total(prices) {
  const sum = prices.reduce((a, b) => a + b, 0);
  return ${BROKEN};
}
`,
  "cart.test.js": `import { total } from "./cart.js";

const actual = total([19.69, 0.1, 0.2]);
if (actual !== 19.99) {
  console.error(\`FAIL total: expected 19.99, got \${actual}\`);
  process.exit(1);
}
console.log("ok total");
`,
};
