import { defineConfig } from "vitest/config";

const shared = {
  env: { PI_OFFLINE: "1" },
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000, interval: 10 } },
};

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      // These need a browser, a keychain or a display, which `.ci/run` installs.
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.ts"] } },
    ],
  },
});
