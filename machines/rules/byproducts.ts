// What running a check leaves behind: logs, test reports and coverage output. None of it is work.

import { holdsExpectedValues, isTestFile, isTestSupport } from "./test-files.ts";

const BYPRODUCTS = [
  /\.(?:log(?:\.\d+)?|tap|trx|lcov|tsbuildinfo)$|(?:^|\/)(?:nohup\.out|\.eslintcache)$/,
  /(?:^|\/)(?:(?:[\w.-]*[jx]unit[\w.-]*|TEST-[^/]+|report|results)\.xml|test[_-]?(?:output|results?|report)\.(?:txt|xml|json|html))$/,
  /(?:^|\/)(?:test-(?:results|reports)|playwright-report|htmlcov|lcov-report)\//,
  /(?:^|\/)(?:\.coverage(?:\.[^/]+)?|lcov\.info|cover(?:age)?\.(?:xml|json|out|html))$/,
  // By the kind of file, since a project may keep source in a folder of this name.
  /(?:^|\/)coverage\/(?:.+\.(?:json|xml|html|css|png)|(?:prettify|sorter|block-navigation)\.js)$/,
];

/** A log that a test reads, or compares with, is not one. */
export function isByproduct(path: string): boolean {
  if (!BYPRODUCTS.some((pattern) => pattern.test(path))) return false;
  return !isTestFile(path) && !isTestSupport(path) && !holdsExpectedValues(path);
}
