import type { Failure } from "../failure.ts";
import type { Runner, TestCount } from "../runner.ts";
import { cargo } from "./cargo.ts";
import { go } from "./go.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { pytest } from "./pytest.ts";
import { plainTapFailures } from "./tap.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

const RUNNERS: Runner[] = [nodeTest, jest, vitest, mocha, pytest, unittest, cargo, go];

export function countsIn(streams: string[][]): TestCount[] {
  return streams.flatMap((lines) => RUNNERS.flatMap((runner) => runner.counts(lines)));
}

export function failuresIn(streams: string[][]): Failure[] {
  return streams.flatMap((lines) => {
    const known = RUNNERS.flatMap((runner) => runner.failures(lines));
    // node:test's reader also finds the names in other TAP, but not the messages.
    const plain = known.some(({ message }) => message.length > 0) ? [] : plainTapFailures(lines);
    return plain.length > 0 ? plain : known;
  });
}
