import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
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
  const socket = join(cli.root, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  const base = ["-u", "-S", socket, "-f", "/dev/null"];
  const tmux = (...words) => execFileSync("tmux", [...base, ...words], { env: cli.env, encoding: "utf8" });
  const size = (x, y) => ["-x", String(x), "-y", String(y)];
  tmux(
    ...["set", "-g", "extended-keys", "on", ";", "set", "-g", "remain-on-exit", "on", ";"],
    ...["new-session", "-d", ...size(columns, rows), "-c", cli.cwd, "-e", "COLORTERM=truecolor"],
    ...[process.execPath, ...cli.argv, ...args],
  );
  const pid = tmux("display", "-p", "#{pane_pid}").trim();
  const close = () => {
    // A Pi that loses its terminal while drawing writes a crash report into the folder that is being removed.
    if (spawnSync("tmux", [...base, "display", "-p", "#{pane_dead}"], { encoding: "utf8" }).stdout.trim() === "0")
      process.kill(Number(pid), "SIGKILL");
    spawnSync("tmux", [...base, "kill-server"]);
  };
  onTestFinished(close);

  const terminal = {
    ...cli,
    cli,
    tmux,
    close,
    screen: ({ colours = false } = {}) => tmux("capture-pane", "-p", ...(colours ? ["-e", "-N"] : [])),
    title: () => tmux("display", "-p", "#{pane_title}").trim(),
    shows: (pattern) => expect.poll(terminal.screen, { interval: 50 }).toMatch(pattern),
    /** Key names as tmux spells them: Enter, Escape, C-r, M-n. */
    press: (...keys) => tmux("send-keys", ...keys),
    write: (text) => tmux("send-keys", "-l", "--", text),
    paste: (text) => terminal.write(`\x1b[200~${text}\x1b[201~`),
    /** Enters a prompt or command. */
    type(text) {
      terminal.paste(text);
      terminal.press("Enter");
    },
    resize: (x, y) => tmux("resize-window", ...size(x, y)),
  };
  await terminal.shows(options.ready ?? "scripted-model");
  return terminal;
}
