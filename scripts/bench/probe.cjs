// Loaded into every measured Pi, bare or not. Reports on SIGUSR2 and at exit.
const { renameSync, writeFileSync } = require("node:fs");

const file = process.env.BENCH_PROBE;

function report() {
  const { user, system } = process.cpuUsage();
  globalThis.gc?.();
  const { rss, heapUsed } = process.memoryUsage();
  const reading = { cpuMs: (user + system) / 1000, rssMb: rss / 2 ** 20, heapMb: heapUsed / 2 ** 20 };
  writeFileSync(`${file}.new`, JSON.stringify(reading));
  renameSync(`${file}.new`, file);
}

if (require("node:worker_threads").isMainThread) process.on("SIGUSR2", report).on("exit", report);
