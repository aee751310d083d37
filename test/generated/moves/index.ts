import { asideMoves } from "./aside.ts";
import { conversationMoves } from "./conversation.ts";
import { goalMoves } from "./goal.ts";
import { planMoves } from "./plan.ts";
import { proofMoves } from "./proofs.ts";
import { replyMoves } from "./replies.ts";
import { restartMoves } from "./restarts.ts";
import { semanticMoves } from "./semantic.ts";
import { summaryMoves } from "./summaries.ts";
import { worldMoves } from "./world.ts";

// What a user, a model or the world can do. Each move has:
//   when(scene)            whether it can be made
//   predict(model, scene)  the events that it stands for
//   perform(stage, scene)  the same on the real Pi
//   asks, stops            the user asks for work, or stops it
//   proves, reviews        it may verify a goal, or end its review

const all = {
  ...asideMoves,
  ...conversationMoves,
  ...goalMoves,
  ...planMoves,
  ...proofMoves,
  ...replyMoves,
  ...restartMoves,
  ...semanticMoves,
  ...summaryMoves,
  ...worldMoves,
};

export const moves = Object.fromEntries(Object.entries(all).map(([name, move]) => [name, { ...move, name }]));
