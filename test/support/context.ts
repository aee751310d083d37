import { call, say } from "../../scripts/scripted/script.ts";

/** A 32k window in which we compact at 27,200 tokens and Pi at 30,000. */
export const smallWindow = {
  contextWindow: 32_000,
  piSettings: { compaction: { reserveTokens: 2000, keepRecentTokens: 1500 }, retry: { enabled: false } },
  files: { "big.txt": "lorem ipsum\n".repeat(700) },
};

/** A read of about 2,000 tokens, by a response that reports this context size. */
export const readAt = (tokens) => ({ ...call("read", { path: "big.txt" }), usage: { input: tokens, output: 10 } });

export const isSummary = ({ tools }) => tools.length === 0;

/** Sends summary requests to `summary`, and all others to `steps` in order. */
export function withSummaries(pi, steps, summary = say("Work went on.")) {
  const rest = [...steps];
  pi.script.otherwise = (request) => {
    const step = isSummary(request) ? summary : (rest.shift() ?? { error: "400 No step left." });
    return typeof step === "function" ? step(request) : step;
  };
}
