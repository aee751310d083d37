const END_OF_TESTS = [
  /^[#ℹ] duration_ms /, // node:test
  /^Ran all test suites/, // Jest
  /^ +Duration {2}\d/, // Vitest
  /^ {2}\d+ passing \(/, // Mocha
  /^(?:=+ )?\d+ passed.* in [\d.]+s/, // pytest
  /^Ran \d+ tests? in /, // unittest
  /^test result: ok\./, // cargo
  /^ok {2}\t/, // go
];

/** The lines that no passing test can have printed. */
export function afterTests(lines: string[]): string[] {
  return lines.slice(lines.findLastIndex((line) => END_OF_TESTS.some((pattern) => pattern.test(line))) + 1);
}
