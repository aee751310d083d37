import { call, report, together } from "../../scripts/scripted/script.ts";

/** A project whose `npm test`, or `sh check.sh`, passes once cart.txt says "fixed". */
export const project = {
  "cart.txt": "broken\n",
  "check.sh": 'grep -q fixed cart.txt || { echo "FAIL total: expected 19.99, got 19"; exit 1; }\n',
  "package.json": { scripts: { test: "sh check.sh" } },
};

export const fix = call("write", { path: "cart.txt", content: "fixed\n" });
export const complete = report("complete", "The total is right.");

let serial = 0;

/** Tool work that differs from all before it. */
export const work = () => call("write", { path: "scratch.txt", content: String(++serial) });
/** A `continue` that differs from all before it. */
export const carryOn = () => report("continue", `Finding ${++serial}.`, { nextAction: "Keep at it." });
/** A whole turn in one response. */
export const turn = () => together(work(), carryOn());
/** Whole turns, of two requests each. */
export const turns = (count) => Array.from({ length: count }, () => [work(), carryOn()]).flat();
/** A model that works and reports `continue` for ever. */
export const tireless = ({ last }) => (/wrote/i.test(last) ? carryOn() : work());
