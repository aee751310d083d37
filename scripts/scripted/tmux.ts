import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { CliSandbox } from "./sandbox.ts";

export interface Tmux {
  pid: number;
  tmux(...words: string[]): string;
  screen(options?: { colours?: boolean }): string;
  title(): string;
  /** Key names as tmux spells them: Enter, Escape, C-r, M-n. */
  press(...keys: string[]): void;
  write(text: string): void;
  paste(text: string): void;
  /** Enters a prompt or command. */
  type(text: string): void;
  resize(columns: number, rows: number): void;
  close(): void;
}

/** Runs Node with `argv` in a terminal of a private tmux server. */
export function openTmux({ root, cwd, env }: CliSandbox, argv: string[], columns: number, rows: number): Tmux {
  const base = ["-u", "-S", join(root, `tmux-${randomUUID().slice(0, 8)}`), "-f", "/dev/null"];
  const tmux = (...words: string[]): string => execFileSync("tmux", [...base, ...words], { env, encoding: "utf8" });
  const size = (x: number, y: number): string[] => ["-x", String(x), "-y", String(y)];
  tmux(
    ...["set", "-g", "extended-keys", "on", ";", "set", "-g", "remain-on-exit", "on", ";"],
    ...["new-session", "-d", ...size(columns, rows), "-c", cwd, "-e", "COLORTERM=truecolor"],
    ...[process.execPath, ...argv],
  );
  const terminal: Tmux = {
    pid: Number(tmux("display", "-p", "#{pane_pid}")),
    tmux,
    screen: ({ colours = false } = {}) => tmux("capture-pane", "-p", ...(colours ? ["-e", "-N"] : [])),
    title: () => tmux("display", "-p", "#{pane_title}").trim(),
    press: (...keys) => void tmux("send-keys", ...keys),
    write: (text) => void tmux("send-keys", "-l", "--", text),
    paste: (text) => terminal.write(`\x1b[200~${text}\x1b[201~`),
    type(text) {
      terminal.paste(text);
      terminal.press("Enter");
    },
    resize: (x, y) => void tmux("resize-window", ...size(x, y)),
    close() {
      // A Pi that loses its terminal while drawing writes a crash report into the folder that is being removed.
      const dead = spawnSync("tmux", [...base, "display", "-p", "#{pane_dead}"], { encoding: "utf8" }).stdout.trim();
      if (dead === "0") process.kill(terminal.pid, "SIGKILL");
      spawnSync("tmux", [...base, "kill-server"]);
    },
  };
  return terminal;
}
