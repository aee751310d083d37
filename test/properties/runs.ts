import fc from "fast-check";
import { vi } from "vitest";

/** `STATECRAFT_LONG=1` tries far more, from a new seed each time. */
export const LONG = Boolean(process.env.STATECRAFT_LONG);

vi.setConfig({ testTimeout: LONG ? 3600_000 : 300_000 });

const seed = Number(process.env.STATECRAFT_SEED ?? (LONG ? Date.now() % 2 ** 31 : 1));

/** fast-check's parameters for a property that CI tries this often. A failure prints its seed. */
export const runs = (quick) => ({ seed, numRuns: LONG ? quick * 50 : quick });

/** Any run of these pieces. Random characters would hardly ever spell what a parser looks for. */
export const soup = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14, size: "max" });

/** The result, or the error. */
export function attempt(parse) {
  try {
    return parse();
  } catch (error) {
    return error;
  }
}
