import type { Unstamped } from "../machines/world.ts";
import type { Change, Workflows } from "./api.ts";

/** How a tool's call reads the charts' answer. */
interface Listening<Answer> {
  /** Sees each change from the call's own on. The first thing that it returns ends the call. */
  answerIn(change: Change): Answer | undefined;
  /** The run was aborted, or the session has ended, before there was an answer. */
  onAbort(): Answer;
}

/** The one way from a tool call to a chart: the call becomes an event, and lasts until the chart has answered. */
export function askCharts<Answer>(
  workflows: Workflows,
  event: Unstamped,
  run: AbortSignal | undefined,
  { answerIn, onAbort }: Listening<Answer>,
): Promise<Answer> {
  const { send, signal: session } = workflows.scope();
  const signal = run ? AbortSignal.any([run, session]) : session;
  if (signal.aborted) return Promise.resolve(onAbort());
  return new Promise((resolve) => {
    function end(answer: () => Answer): void {
      unsubscribe();
      signal.removeEventListener("abort", abort);
      resolve(answer());
    }
    const abort = (): void => end(onAbort);
    const unsubscribe = workflows.subscribe((_ctx, change) => {
      const answer = answerIn(change);
      if (answer !== undefined) end(() => answer);
    });
    signal.addEventListener("abort", abort);
    send(event);
  });
}
