import { call, type ModelRequest, type Reply, report, say } from "../scripted/script.ts";
import { BROKEN, FIXED } from "./project.ts";

const PLAN = `# Fix the cart total

\`total()\` floors the sum, so it drops the cents and \`npm test\` fails.

## Steps

1. Reproduce the wrong total
2. Round to cents in cart.js
3. Run the tests
`;

const read = call("read", { path: "cart.js" });

/** It claims to be done too early, and fixes the bug only once that is refused. */
const WORK: Reply[] = [
  read,
  report("continue", "total() floors the sum", { nextAction: "round to cents", step: 2 }),
  report("complete", "That should do it"),
  call("edit", { path: "cart.js", edits: [{ oldText: BROKEN, newText: FIXED }] }),
  report("complete", "total() now rounds to cents", { step: 3 }),
];

/** The demo's scripted model. It follows whichever choice the user makes on the approval screen. */
export function demoModel(delayMs: number): (request: ModelRequest) => Reply {
  const work = [...WORK];
  let explored = false;

  function answer({ tools, last }: ModelRequest): Reply {
    if (tools.length === 0) return say("## Objective\n\nFix the cart total. (Written by the scripted model.)");
    if (tools.includes("create_plan")) {
      const wasExplored = explored;
      explored = true;
      return wasExplored ? call("create_plan", { content: PLAN, check: "npm test" }) : read;
    }
    const next = /No goal or burst/.test(last) ? work.find((reply) => reply.calls?.[0]?.name === "edit") : work[0];
    work.splice(0, work.indexOf(next as Reply) + 1);
    return (
      next ?? say("This is the demo's scripted model, and its script has ended. `npm start` uses your own models.")
    );
  }

  return (request) => ({ ...answer(request), delayMs });
}
