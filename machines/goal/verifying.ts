import type { Say } from "../effects.ts";
import { job } from "../job.ts";
import { stopAtLimit } from "../loop/states.ts";
import type { Goal } from "./context.ts";
import { goalSetup, stopQuoting } from "./setup.ts";
import { failedProofs, rejection, weakenedChecks } from "./speech.ts";

// What becomes of a claim of `complete`. Whatever the outcome, it uses the turn.

const answer = (say: (goal: Goal) => Say) =>
  ({ type: "answer", params: ({ context }: { context: Goal }) => say(context) }) as const;
const reply = (text: string) => ({ type: "answer", params: { text } }) as const;

export const verifying = goalSetup.createStateConfig({
  description: "The model says it is done. Its word is never the proof.",
  initial: "checking",
  entry: "startClock",
  exit: "readClock",
  states: {
    checking: {
      description: "The checks run, and the changes are searched for weakened tests.",
      tags: "checking",
      ...job("runProofs"),
      on: { "proof.done": { target: "judging", actions: ["countRefusal", "keepVerdict"] } },
    },
    judging: {
      description: "What the checks found refuses the claim, proves it, or calls for a review.",
      always: [
        {
          guard: "keepsTimingOut",
          target: "#stopped",
          actions: ["useTurn", answer(failedProofs), stopQuoting("check-timeout")],
        },
        {
          guard: "refusedAlike",
          target: "#stopped",
          actions: ["useTurn", answer(failedProofs), stopQuoting("refused-alike")],
        },
        { guard: "proofFails", target: "#between", actions: ["useTurn", answer(failedProofs)] },
        {
          guard: "stillWeakened",
          target: "#asking",
          actions: ["useTurn", "demandRestoring", reply("goal#user-decides"), stopQuoting("weakened")],
        },
        { guard: "weakened", target: "#between", actions: ["useTurn", "demandRestoring", answer(weakenedChecks)] },
        {
          guard: "beyondDoubt",
          target: "#complete",
          actions: ["useTurn", reply("goal#accepted"), stopQuoting("proven")],
        },
        { guard: "reviewIsOff", target: "#complete", actions: ["useTurn", reply("turn#recorded"), "endUnverified"] },
        { target: "reviewing" },
      ],
    },
    reviewing: {
      description: "A reviewer with a fresh context and read-only tools compares the work with what was asked.",
      tags: "reviewing",
      ...job("reviewClaim"),
      on: {
        "review.requesting": { guard: "atLimitByNow", ...stopAtLimit },
        "review.done": { target: "reviewed", actions: ["keepGaps", "useTurn"] },
        "review.failed": {
          target: "#stopped",
          actions: ["useTurn", reply("goal#unreviewed"), "stopUnreviewed"],
        },
      },
    },
    reviewed: {
      description: "The reviewer has given its verdict.",
      always: [
        { guard: "reviewPassed", target: "#complete", actions: [reply("goal#accepted"), "endReviewed"] },
        { guard: "rejectedForGood", target: "#stopped", actions: [answer(rejection), stopQuoting("rejected")] },
        { target: "#between", actions: answer(rejection) },
      ],
    },
  },
});
