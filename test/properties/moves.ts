import { call, report, together } from "../../scripts/scripted/script.ts";
import { moves as modelled } from "../generated/moves/index.ts";
import { LIGHT } from "../generated/scene.ts";
import { until } from "../generated/stage.ts";

// The moves of the generated paths, and those whose outcome the model does not predict.

const answer = (reply) => ({ when: ({ asked }) => asked, perform: (stage) => stage.end("main", reply) });
const elsewhere = { stops: true, rewinds: true, when: ({ talked, idle, summary }) => talked && idle && !summary };
const answers = (stage) => stage.pi.entries().filter(({ message }) => message?.role === "assistant");
const wasLeft = ({ pi }) =>
  pi.session.sessionManager.getEntries().some(({ data }) => data?.set?.["goal.state"] === "handedOff");

const unpredicted = {
  "work, past Pi's threshold": answer({
    ...call("read", { path: "cart.txt" }),
    usage: { ...LIGHT, cacheRead: 190_000 },
  }),
  "the context overflows": answer({ error: "prompt is too long: 250000 tokens > 200000 maximum" }),
  "a usage limit": answer({ error: "You have hit your usage limit. Try again in 30 minutes." }),
  "an answer is cut off": answer({ ...report("complete"), cutOff: true }),
  "work on, up to the limit": {
    when: ({ asked, saved }) => asked && /active.turn|on.turn/.test(`${saved?.goal} ${saved?.burst}`),
    async perform(stage) {
      const ownsTurn = () => /active.turn|on.turn/.test(Object.values(stage.look().saved).join());
      for (let turn = 0; turn < 25 && ownsTurn() && stage.look().asked; turn++) {
        const finding = `Finding ${stage.requests.length}.`;
        const work = call("read", { path: "cart.txt" });
        stage.end("main", together(work, report("continue", finding, { nextAction: "Go on." })));
        await until(() => stage.held.size > 0 || !ownsTurn());
      }
    },
  },
  "/goal, racing a prompt": {
    asks: true,
    when: modelled["/goal --tokens, and a prompt right behind"].when,
    perform: (stage) => Promise.all([modelled["/goal --tokens"].perform(stage), modelled.prompt.perform(stage)]),
  },
  "/go-on": { asks: true, when: ({ talked }) => talked, perform: (stage) => stage.pi.type("/go-on") },
  "/btw": { when: () => true, perform: (stage) => stage.pi.type("/btw How far are we?") },
  "/tree": {
    ...elsewhere,
    // With `autoResume`, arriving in a running goal is a request to go on with it.
    stops: false,
    asks: true,
    // A goal that another branch handed off is not what this branch has saved. The handoff's own tests cover that.
    perform: (stage) =>
      answers(stage).length > 1 && !wasLeft(stage) && stage.pi.session.navigateTree(answers(stage).at(-2).id),
  },
  "/clone": {
    ...elsewhere,
    perform: ({ pi }) => pi.runtime.fork(pi.session.sessionManager.getLeafId(), { position: "at" }),
  },
};

export const moves = [
  ...Object.values(modelled),
  ...Object.entries(unpredicted).map(([name, move]) => ({ ...move, name })),
];
