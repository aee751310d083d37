import type { Failure } from "../events.ts";
import { parseDuration } from "./amounts.ts";

const LONGEST_RESET_MS = 12 * 3600_000;
/** A stated reset is rounded, so a request at that very moment could still be refused. */
const RESET_MARGIN = 0.02;
const RESET_TRIES = 3;

const AUTHENTICATION = /\b40[13]\b|unauthori[sz]ed|authenticat|invalid.{0,12}\btoken\b|\/login/i;
/** A rate limit may name the key too. */
const API_KEY = /api.?key/i;
/** Its text may hold any number or word, as in "429 … requested 401 tokens". */
const BUSY_STATUS = /^\W*(?:429|5\d\d)\b/;
const USAGE_LIMIT = /limit|quota|allowance|server requested/i;
const RESET_IN =
  /(?:try again|retry|resets?|available|server requested)\D{0,20}?((?:\d+(?:\.\d+)?\s*(?:d|h|m|s)[a-z]*(?:,|\s|and)*)+)/i;
const RESET_SECONDS = /resets?_in_seconds\W+(\d+)/i;
const RESET_EPOCH = /resets?_?at\W+(\d{10})/i;
const RESET_AT =
  /(?:reset|try again|until|regain access)\D{0,20}(\d{4}-\d\d-\d\d(?:T| | at )\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| UTC|[+-]\d\d:?\d\d))/i;

function statedReset(message: string, now: number): number | null {
  const [seconds, epoch, date, duration] = [RESET_SECONDS, RESET_EPOCH, RESET_AT, RESET_IN].map(
    (form) => form.exec(message)?.[1],
  );
  if (seconds) return Number(seconds) * 1000;
  if (epoch) return Number(epoch) * 1000 - now;
  const moment = Date.parse(date?.replace(" at ", " ") ?? "");
  if (moment) return moment - now;
  return duration ? parseDuration(duration.replace(/,|\band\b/g, " ")) : null;
}

export function needsLogin(message: string): boolean {
  if (BUSY_STATUS.test(message)) return false;
  return AUTHENTICATION.test(message) || (API_KEY.test(message) && !USAGE_LIMIT.test(message));
}

/** Whether and when to try again after an error that outlasted Pi's own retries. `retryable` is Pi's judgement. */
export function classifyFailure(message: string, retryable: boolean, delaysSeconds: number[], now: number): Failure {
  const lasting: Failure = { kind: "lasting", message, delaysMs: [] };
  const reset = USAGE_LIMIT.test(message) ? statedReset(message, now) : null;
  const backOff = delaysSeconds.map((seconds) => seconds * 1000);
  if (reset !== null && reset > LONGEST_RESET_MS) return lasting;
  // A throttle that names a moment shorter than our own first wait is just a transient error.
  if (reset !== null && !(retryable && reset < (backOff[0] ?? 0))) {
    const wait = Math.max(1000, reset * (1 + RESET_MARGIN));
    return { kind: "usage-limit", message, delaysMs: Array(Math.max(RESET_TRIES, backOff.length + 1)).fill(wait) };
  }
  return retryable && !needsLogin(message) ? { kind: "transient", message, delaysMs: backOff } : lasting;
}
