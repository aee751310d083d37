import { hash } from "node:crypto";
import { call, together } from "../../../scripts/scripted/script.ts";
import { answer, command } from "./build.ts";

const intent = (name, more) => call("semantic_intent", { intent: name, ...more });
const isSemantic = ({ status }) => status.semantic === "on";
const CART = `doc_${hash("sha256", "cart.txt").slice(0, 10)}`;
const patch = together(
  intent("inspect"),
  intent("modify", { documents: [CART] }),
  call("semantic_patch", {
    summary: "Mend it",
    edits: [{ document: CART, oldText: "broken", newText: "less broken" }],
  }),
);

function review(approved) {
  return {
    when: ({ dialog }) => dialog === "patch",
    predict(model) {
      model.dialog = null;
      model.send({ type: "dialog.closed" });
      model.answerJob("semantic", { type: approved ? "semantic.approved" : "semantic.refused" });
    },
    perform: (stage) => stage.end("dialog", approved),
  };
}

export const semanticMoves = {
  "/semantic on": command("/semantic on", { type: "semantic.enter" }, (scene) => !isSemantic(scene)),
  "/semantic off": command("/semantic off", { type: "semantic.leave" }, isSemantic),
  inspect: answer(intent("inspect"), isSemantic),
  verify: answer(intent("verify"), isSemantic),
  "malformed intent": answer(intent("guess"), isSemantic),
  "propose a patch": answer(patch, isSemantic),
  "approve the patch": review(true),
  "decline the patch": review(false),
};
