import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { say } from "../../scripts/scripted/script.ts";
import { afterSlowStart, handOff, startCli } from "../support/cli.ts";
import { fix, project } from "../support/goal.ts";

async function startingUnderPlanLock(...script) {
  const pi = await startCli({
    load: afterSlowStart,
    files: project,
    script: [say("Looked."), say("Notes."), ...script],
  });
  const rpc = pi.rpc();
  await rpc.type("/plan Fix the cart");
  await rpc.waitFor(({ type }) => type === "agent_settled");
  await handOff(rpc);
  return { pi, rpc };
}

test("a prompt that arrives while the new session is starting is under its plan lock", async () => {
  const { pi, rpc } = await startingUnderPlanLock(fix, say("Refused."));
  await rpc.type("Go on");
  await pi.requested(4);
  expect(pi.requests[2].tools).not.toContain("write");
  expect(pi.requests[3].last).not.toMatch(/wrote/i);
});

test("a command that arrives then sees the restored charts", async () => {
  const { rpc } = await startingUnderPlanLock();
  expect((await rpc.status()).plan.state).toBe("planning");
});

test("and so does the user's own shell line", async () => {
  const { pi, rpc } = await startingUnderPlanLock();
  await rpc.send({ type: "bash", command: "touch made.txt" });
  expect(readdirSync(pi.cwd)).not.toContain("made.txt");
});
