import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

export interface Service {
  home: string;
  env: Record<string, string>;
  stop(): Promise<void>;
}

/** Runs `setup` on a private session bus with a temporary home, and gives the variables that lead there. */
async function startBus(wrapper: string[], setup = ":"): Promise<Service> {
  const home = mkdtempSync(join(tmpdir(), "statecraft-bus-"));
  const script = `${setup}\necho "ready|$DBUS_SESSION_BUS_ADDRESS|$DISPLAY|$XAUTHORITY"; cat`;
  const [command = "", ...args] = [...wrapper, "dbus-run-session", "--", "sh", "-c", script];
  const base = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: home, LANG: "C.UTF-8" };
  const child = spawn(command, args, { env: base, detached: true, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const ready = new Promise<string>((resolve) =>
    createInterface({ input: child.stdout }).on("line", (line) => line.startsWith("ready|") && resolve(line)),
  );
  const failed = exited.then(() => Promise.reject(new Error("A service did not start. Install .ci/system-packages.")));
  const [, DBUS_SESSION_BUS_ADDRESS = "", DISPLAY, XAUTHORITY = ""] = (await Promise.race([ready, failed])).split("|");
  return {
    home,
    env: { XDG_RUNTIME_DIR: home, DBUS_SESSION_BUS_ADDRESS, ...(DISPLAY && { DISPLAY, XAUTHORITY }) },
    async stop() {
      child.stdin.end();
      await exited;
      try {
        process.kill(-Number(child.pid), "SIGKILL");
      } catch {
        // Everything in the group went with the bus.
      }
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export const startDesktop = (): Promise<Service> => startBus(["xvfb-run", "-a"]);

export const startKeychain = (): Promise<Service> =>
  startBus(
    [],
    `printf dummy | gnome-keyring-daemon --foreground --unlock --components=secrets &
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \\
      string:org.freedesktop.secrets >/dev/null; do kill -0 $! || exit 1; sleep 0.05; done`,
  );

/** Opens window.py on a desktop, as an app of this name. */
export function spawnWindow({ env, home }: Service, name: string): ChildProcessByStdio<Writable, Readable, null> {
  return spawn("/usr/bin/python3", [join(import.meta.dirname, "window.py"), name], {
    env: { ...env, HOME: home, LANG: "C.UTF-8" },
    stdio: ["pipe", "pipe", "ignore"],
  });
}
