import { cancel, type Say } from "../effects.ts";
import { announce, stop } from "./actions.ts";
import type { Goal } from "./context.ts";
import { goalSetup } from "./setup.ts";
import { failedProofs, rejection, weakenedChecks } from "./speech.ts";

// What becomes of a claim of `complete`. Whatever the outcome, it uses the turn.

const answer = (say: (goal: Goal) => Say) =>
  ({ type: "answer", params: ({ context }: { context: Goal }) => say(context) }) as const;
const reply = (text: string) => ({ type: "answer", params: { text } }) as const;
const ticket = ({ context }: { context: Goal }) => ({ ticket: context.ticket ?? "" });

export const verifying = goalSetup.createStateConfig({
  description: "The model says it is done. Its word is never the proof.",
  initial: "checking",
  entry: "startClock",
  exit: ["clock", "dropTicket", cancel("proofs")],
  states: {
    checking: {
      description: "The checks run, and the changes are searched for weakened tests.",
      tags: "checking",
      entry: { type: "runProofs", params: ticket },
      on: { "proof.done": { guard: "forThisClaim", target: "judging", actions: ["countRefusal", "keepVerdict"] } },
    },
    judging: {
      description: "What the checks found refuses the claim, proves it, or calls for a review.",
      always: [
        {
          guard: "keepsTimingOut",
          target: "#paused",
          actions: ["useTurn", answer(failedProofs), stop("check-timeout"), announce],
        },
        {
          guard: "refusedAlike",
          target: "#paused",
          actions: ["useTurn", answer(failedProofs), stop("refused-alike"), announce],
        },
        { guard: "proofFails", target: "#between", actions: ["useTurn", answer(failedProofs)] },
        {
          guard: "stillWeakened",
          target: "#asking",
          actions: ["useTurn", "demandRestoring", reply("goal#user-decides"), stop("weakened")],
        },
        { guard: "weakened", target: "#between", actions: ["useTurn", "demandRestoring", answer(weakenedChecks)] },
        { guard: "beyondDoubt", target: "#complete", actions: ["useTurn", reply("goal#accepted"), stop("proven")] },
        { guard: "reviewIsOff", target: "#complete", actions: ["useTurn", reply("turn#recorded"), stop("reported")] },
        { target: "reviewing" },
      ],
    },
    reviewing: {
      description: "A reviewer with a fresh context and read-only tools compares the work with what was asked.",
      tags: "reviewing",
      entry: { type: "reviewClaim", params: ticket },
      on: {
        "review.requesting": { guard: "reviewAtLimit", target: "#paused", actions: ["stopAtLimit", announce] },
        "review.done": { guard: "forThisClaim", target: "reviewed", actions: ["keepGaps", "useTurn"] },
        "review.failed": {
          guard: "forThisClaim",
          target: "#paused",
          actions: ["useTurn", reply("goal#unreviewed"), "stopForEventsCause", announce],
        },
      },
    },
    reviewed: {
      description: "The reviewer has given its verdict.",
      always: [
        { guard: "reviewPassed", target: "#complete", actions: [reply("goal#accepted"), "stopAsReviewed"] },
        { guard: "rejectedForGood", target: "#paused", actions: [answer(rejection), stop("rejected"), announce] },
        { target: "#between", actions: answer(rejection) },
      ],
    },
  },
});
