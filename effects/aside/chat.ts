import { messageOf } from "../../machines/rules/errors.ts";
import {
  addToSideChat,
  type ChatName,
  clearSideChat,
  type Exchange,
  readSideChat,
  type Thread,
  threadOf,
} from "../../persistence/chats.ts";
import type { App, Chat, Scope } from "../api.ts";
import { answer } from "./answer.ts";

const CLEARED = Symbol("cleared");

/** One side conversation, as one session drives it. It takes no main turn, so it needs no chart. */
export class SideChat implements Chat {
  readonly name: ChatName;
  readonly thread: Thread;
  pending: Chat["pending"] = null;
  onChange?: () => void;
  readonly #app: App;
  readonly #cwd: string;
  #stopper = new AbortController();
  #lastAsked: Promise<unknown> = Promise.resolve();

  constructor(app: App, name: ChatName) {
    this.#app = app;
    this.#cwd = app.workflows.scope().ctx.cwd;
    this.name = name;
    this.thread = threadOf(name, this.#cwd);
  }

  refresh(): void {
    if (this.name === "side") this.thread.exchanges = readSideChat(this.#cwd);
  }

  ask(question: string): ReturnType<Chat["ask"]> {
    const scope = this.#app.workflows.scope();
    const signal = AbortSignal.any([scope.signal, this.#stopper.signal]);
    const asked = this.#lastAsked.then(() => this.#answer(question, scope, signal));
    this.#lastAsked = asked;
    return asked;
  }

  stop(reason?: typeof CLEARED): void {
    this.#stopper.abort(reason);
    this.#stopper = new AbortController();
  }

  async clear(): Promise<void> {
    this.stop(CLEARED);
    await this.#lastAsked;
    if (this.name === "side") await clearSideChat(this.#cwd);
    Object.assign(this.thread, { exchanges: [], draft: "", problem: "" });
    this.onChange?.();
  }

  async #answer(question: string, scope: Scope, signal: AbortSignal): ReturnType<Chat["ask"]> {
    const { name, thread } = this;
    const show = (text: string): void => {
      this.pending = { question, answer: text };
      this.onChange?.();
    };
    let exchange: Exchange | undefined;
    thread.problem = "";
    if (thread.draft === question) thread.draft = "";
    show("");
    try {
      scope.signal.throwIfAborted();
      this.refresh();
      const text = await answer(this.#app.pi, scope, {
        chat: name,
        earlier: thread.exchanges,
        question,
        signal,
        onText: show,
        onCost: (dollars) => {
          thread.cost += dollars;
        },
      });
      exchange = { id: `${name}-${crypto.randomUUID().slice(0, 8)}`, question, answer: text };
      if (name === "side") await addToSideChat(this.#cwd, exchange);
    } catch (error) {
      thread.problem = exchange ? `This answer could not be saved: ${messageOf(error)}` : messageOf(error);
    }
    if (exchange) thread.exchanges.push(exchange);
    else thread.draft = `${question}\n${thread.draft}`.trim();
    this.pending = null;
    this.onChange?.();
    if (scope.signal.aborted || signal.reason === CLEARED) return null;
    return { answer: exchange?.answer, problem: thread.problem };
  }
}
