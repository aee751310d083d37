import { call } from "../../../scripts/scripted/script.ts";
import { isHandingOff, isUnderWay, isUnlocked } from "../scene.ts";
import { answer, command } from "./build.ts";
import { goalStart } from "./goal.ts";

const PLAN = "# Mend the cart\n\n## Steps\n\n1. Round to cents.\n";
const PLAN_CHOICES = ["keep", "implement", "goal", "fresh", "save"];

function choose(choice, taken = false) {
  return {
    asks: choice !== "save",
    when: ({ dialog }) => dialog === "plan",
    predict(model, scene) {
      const { job, draft } = model.world.plan.context;
      model.dialog = null;
      if (choice === "keep") return model.send({ type: "plan.declined", job, draft, feedback: "Shorter." });
      model.send({ type: "plan.approved", job, draft, choice });
      // An approval that could not be saved writes nothing.
      if (!model.world.plan.context.job) return;
      if (["goal", "fresh"].includes(choice) && isHandingOff(scene)) model.send({ type: "plan.failed", job });
      else if (taken) model.send({ type: "plan.moved", job, draft });
      else model.send({ type: "plan.saved", job, choice, spec: goalStart().spec });
    },
    async perform(stage) {
      const [{ choices, title }] = stage.holding("dialog");
      if (taken) stage.pi.write({ [/^File: (.*)$/m.exec(title)[1]]: "Someone else's.\n" });
      stage.end("dialog", choices[PLAN_CHOICES.indexOf(choice)]);
    },
  };
}

export const planMoves = {
  "/plan": command(
    "/plan",
    { type: "plan.enter", task: "", switchedTools: [] },
    (s) => isUnlocked(s) && !isUnderWay(s.status),
  ),
  "/plan off": {
    when: ({ status, starting }) => status.plan !== "off" && !starting,
    predict(model) {
      if (model.run) model.aborted = "escape";
      if (model.blockedIn) model.interrupt();
      model.send({ type: "plan.leave" });
    },
    perform: (stage) => stage.pi.type("/plan off"),
  },
  "propose a plan": answer(call("create_plan", { content: PLAN }), ({ status }) => status.plan === "planning"),
  ...Object.fromEntries(PLAN_CHOICES.map((choice) => [`choose ${choice}`, choose(choice)])),
  "choose save, the path taken": choose("save", true),
};
