import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";

// biome-ignore lint/suspicious/noExplicitAny: the records of Pi's RPC protocol, which callers pick apart
export type RpcEvent = Record<string, any>;

export interface Rpc {
  /** Everything that Pi has sent. */
  events: RpcEvent[];
  onEvent(listener: (event: RpcEvent) => void): void;
  write(message: object): void;
  /** The first match from index `from` on, past or future. Rejects if Pi exits first. */
  waitFor(matches: (event: RpcEvent) => unknown, from?: number): Promise<RpcEvent>;
  /** Resolves with Pi's response. */
  send(message: object): Promise<RpcEvent>;
  type(text: string): Promise<RpcEvent>;
}

/** A client for a running `pi --mode rpc`. */
export function connectRpc(child: ChildProcessWithoutNullStreams): Rpc {
  const events: RpcEvent[] = [];
  const news = new EventEmitter().setMaxListeners(0);
  const exited = new AbortController();
  child.once("close", () => exited.abort(new Error("Pi exited.")));
  createInterface({ input: child.stdout }).on("line", (line) => {
    events.push(JSON.parse(line));
    news.emit("event", events.at(-1));
  });

  const rpc: Rpc = {
    events,
    onEvent: (listener) => void news.on("event", listener),
    write: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    async waitFor(matches, from = 0) {
      for (let index = from; ; index++) {
        if (index >= events.length) await once(news, "event", { signal: exited.signal });
        const event = events[index] as RpcEvent;
        if (matches(event)) return event;
      }
    },
    send(message) {
      const id = randomUUID();
      rpc.write({ id, ...message });
      return rpc.waitFor((event) => event.type === "response" && event.id === id, events.length);
    },
    type: (message) => rpc.send({ type: "prompt", message }),
  };
  return rpc;
}
