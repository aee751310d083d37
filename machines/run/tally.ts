/** What has happened since the last decision. The brakes that goals and bursts share read it. */
export interface Tally {
  requests: number;
  worked: boolean;
  /** A fingerprint of each tool call with its result. */
  seen: string[];
  /** Quick calls in a row that were seen before. */
  repeats: number;
  failedReports: number;
}

export interface Brakes {
  requestsPerTurn: number;
  repeats: number;
  failedReports: number;
}

export const BRAKES: Brakes = { requestsPerTurn: 50, repeats: 10, failedReports: 3 };

export const NO_TALLY: Tally = { requests: 0, worked: false, seen: [], repeats: 0, failedReports: 0 };

export interface ToolCallDone {
  name: string;
  fingerprint: string;
  /** False if Pi or a hook refused the call. */
  ran: boolean;
  quick: boolean;
}

export function isRepeat(tally: Tally, call: ToolCallDone): boolean {
  return call.quick && tally.seen.includes(call.fingerprint);
}

export function countCall(tally: Tally, call: ToolCallDone): void {
  tally.repeats = isRepeat(tally, call) ? tally.repeats + 1 : 0;
  tally.worked ||= call.ran;
  if (!tally.seen.includes(call.fingerprint)) tally.seen.push(call.fingerprint);
}
