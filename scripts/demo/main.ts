import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { packageRoot } from "../../persistence/resources.ts";
import { connectRpc } from "../scripted/rpc.ts";
import { createCliSandbox, piCli } from "../scripted/sandbox.ts";
import { Script, verdict } from "../scripted/script.ts";
import { demoModel } from "./model.ts";
import { project, TASK } from "./project.ts";
import { printRun } from "./transcript.ts";

const interactive = Boolean(process.stdin.isTTY && process.stdout.isTTY);
const script = new Script();
const delayMs = interactive ? 900 : 0;
script.otherwise = demoModel(delayMs);
script.reviewer = { ...verdict(), delayMs };
const { cwd, env, remove } = await createCliSandbox(script, { files: project });
const pi = [piCli, "-e", packageRoot];
spawnSync("git", ["init", "-q"], { cwd });
console.log("Demo: the real Pi with pi-statecraft and a scripted model, on a temporary project. No API key is used.\n");

try {
  if (interactive) {
    const terminal = Object.entries(process.env).filter(([name]) => /^(?:TERM|COLOR|TMUX|KITTY|LANG|LC_)/.test(name));
    const child = spawn(process.execPath, [...pi, "--name", 'demo: choose "Run as a goal"', `/plan ${TASK}`], {
      cwd,
      env: { ...env, ...Object.fromEntries(terminal) },
      stdio: "inherit",
    });
    await once(child, "close");
  } else {
    const child = spawn(process.execPath, [...pi, "--mode", "rpc"], { cwd, env });
    child.stderr.pipe(process.stderr);
    const closed = once(child, "close");
    process.exitCode = (await printRun(connectRpc(child)).finally(() => child.kill())) ? 0 : 1;
    await closed;
  }
} finally {
  remove();
}
