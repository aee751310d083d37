import { expect, test } from "vitest";
import { classifyFailure, needsLogin } from "../../machines/rules/provider-error.ts";

const NOW = Date.parse("2027-01-01T00:00:00Z");

test.each([
  ["529 overloaded", true, "transient", 30],
  ["429 Rate limit reached. Please try again in 1.5s.", true, "transient", 30],
  ["You have hit your usage limit. Try again in ~50 min.", false, "usage-limit", 3060],
  ["429 quota exceeded, resets in 1 hour 40 minutes", true, "usage-limit", 6120],
  ['429 {"type":"usage_limit_reached","resets_in_seconds":100}', true, "usage-limit", 102],
  ["Usage limit reached. It will reset at 2027-01-01T01:40:00Z", false, "usage-limit", 6120],
  ["429 rate limit, try again in 3 days", true, "lasting", undefined],
  ["Server requested 3600s retry delay (max: 60s). 429 Too Many Requests", true, "usage-limit", 3672],
  [
    "400 You have reached your usage limits. You will regain access on 2027-01-01 at 01:40 UTC.",
    false,
    "usage-limit",
    6120,
  ],
  ["429 Too many tokens: used 29800, requested 401", true, "transient", 30],
  ["503 The authentication service is overloaded", true, "transient", 30],
  ["insufficient_quota", false, "lasting", undefined],
  ["Rate limit exceeded for this API key", true, "transient", 30],
  ["401 Unauthorized: request timed out at the gateway", true, "lasting", undefined],
])("%j", (message, retryable, kind, seconds) => {
  const failure = classifyFailure(message, retryable, [30, 120], NOW);
  expect([failure.kind, failure.delaysMs[0]]).toEqual([kind, seconds && seconds * 1000]);
});

test.each([
  ["API key auth failed for provider acme", true],
  ["400 API_KEY_INVALID", true],
  ["Invalid bearer token", true],
  ["400 Invalid max_tokens value", false],
  ["Quota exceeded for this API key", false],
])("%j needs a login: %s", (message, needed) => {
  expect(needsLogin(message)).toBe(needed);
});
