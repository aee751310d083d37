import { spawnSync } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { openTmux } from "../../scripts/scripted/tmux.ts";
import { type CliOptions, startCli } from "./cli.ts";

/** tmux is optional for `npm test`; CI installs it, and never skips. */
export const hasTmux = Boolean(process.env.CI) || spawnSync("tmux", ["-V"]).status === 0;

export interface TerminalOptions extends CliOptions {
  columns?: number;
  rows?: number;
  args?: string[];
  /** Reuse the folders and model of an earlier `startCli` or terminal. */
  cli?: Awaited<ReturnType<typeof startCli>>;
  /** What the screen shows once Pi is ready. */
  ready?: string | RegExp;
}

/** The real TUI in a private tmux server. */
export async function startTerminal({ columns = 80, rows = 24, args = [], ...options }: TerminalOptions = {}) {
  const cli = options.cli ?? (await startCli(options));
  const tmux = openTmux(cli, [...cli.argv, ...args], columns, rows);
  onTestFinished(tmux.close);
  const shows = (pattern) => expect.poll(tmux.screen, { interval: 50 }).toMatch(pattern);
  const terminal = { ...cli, ...tmux, cli, shows };
  await terminal.shows(options.ready ?? "scripted-model");
  return terminal;
}
