import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { TSchema } from "typebox";
import type { Goal, GoalSpec, Limits, Terms, Verdict } from "../machines/goal/context.ts";
import type { Status } from "../machines/status.ts";
import type { Effect, Effects, Unstamped, World, WorldEvent } from "../machines/world.ts";
import type { SettingsStore } from "./settings/store.ts";

// What extension.ts hands to `effects` and `ui`. The types live here because neither may import the other.

export type NoticeLevel = "info" | "warning" | "error";

export interface Command {
  /** Empty for a subcommand that only our own code runs, which completion leaves out. */
  description: string;
  /**
   * The words that may follow the command, each with a short description, for completion. "use work" is offered after
   * "use", and an option such as "--turns" after any text. A getter is read afresh each time.
   */
  words?: Record<string, string>;
  /** `args` is trimmed. A thrown error is shown to the user, and gives exit code 1 without a UI. */
  run(args: string, ctx: ExtensionCommandContext): void | Promise<void>;
}

export interface StatusSection {
  /** Lines for `/status`. */
  lines(ctx: ExtensionContext): string[];
}

/** A goal or burst has ended, paused, or needs the user. */
export interface Stop {
  workflow: "goal" | "burst";
  state: string;
  reason: string;
}

/** One session and branch. It owns every timer, process and request, and they end with it. */
export interface Scope {
  ctx: ExtensionContext;
  /** Aborts when the scope ends. */
  signal: AbortSignal;
  world(): World;
  /** Does nothing once the scope has ended, so a late result cannot reach another session or branch. */
  send(event: Unstamped): void;
  /** Starts a job that the effect `cancel`, a later job of the same name or the scope's end aborts. */
  job(name: string): AbortSignal;
}

/** One handler for each of these effects. If it throws or rejects, the charts get a `fault`. */
export type Handlers<Names extends keyof Effects = keyof Effects> = {
  [Name in Names]: (params: Effects[Name], scope: Scope) => void | Promise<void>;
};

export interface Workflows {
  world(): World;
  status(): Status;
  /** The current scope. Keep it across an `await`, and send through it. */
  scope(): Scope;
  /** Why the saved state could not be read whole, until the next change is saved. */
  damage(): string | null;
  send(event: Unstamped): void;
  /** Sends the user's event, or throws the reason why it is refused. */
  request(event: Unstamped): void;
  /** Called after every change and restore. Returns a function that unsubscribes. */
  subscribe(listener: (ctx: ExtensionContext, change: Change) => void): () => void;
  /** Not called for the pause that a restore causes. */
  onStop(listener: (stop: Stop, ctx: ExtensionContext) => void): void;
  /** Shows a running goal as needing the user while `dialog` is open. */
  askUser<T>(question: string, dialog: () => Promise<T>): Promise<T>;
}

/** A goal as the user or an approved plan states it. */
interface GoalRequest {
  objective: string;
  /** Without one, the objective's own words may bind a check. */
  check?: NonNullable<GoalSpec["check"]>;
  /** `check` was typed without quotes, so its program must exist. */
  unquoted?: boolean;
  limits?: Partial<Limits>;
  plan?: GoalSpec["plan"];
  fresh?: boolean;
}

/** The part of a goal's commands that touches files and processes. */
export interface GoalServices {
  /** Throws, naming the remedy, unless a goal could take a turn. */
  assertCanRun(ctx: ExtensionContext): Promise<void>;
  /** Reads `@file`. Throws on a bad file. */
  readObjective(path: string, ctx: ExtensionContext): string;
  /** Binds the proofs. Throws if the objective is too long, or the guard refuses its check. */
  bind(request: GoalRequest, ctx: ExtensionContext): Promise<Terms & Pick<GoalSpec, "checkDigest">>;
  /** All of `assertCanRun` and `bind`, and a record of the workspace: what `goal.start` needs. */
  prepare(request: GoalRequest, ctx: ExtensionContext): Promise<GoalSpec>;
  /** Null if `signal` cancelled it. */
  prove(goal: Goal, ctx: ExtensionContext, signal: AbortSignal): Promise<{ verdict: Verdict; output: string } | null>;
  /** The files changed since the goal began, or null where that cannot be told. */
  changes(goal: Goal, ctx: ExtensionContext): Promise<Verdict["changes"]>;
}

export interface Change {
  event: WorldEvent;
  effects: Effect[];
}

export interface App {
  workflows: Workflows;
  pi: ExtensionAPI;
  settings: SettingsStore;
  /** Adds `/name`. A name such as "statecraft config" adds a subcommand. */
  command(name: string, command: Command): void;
  /** Runs one of our commands, for its command context: only that can replace the session. */
  invoke(commandLine: string): void;
  /** Whether this line is one of our commands, but Pi would take it for a prompt. */
  isMisread(text: string): boolean;
  /** Adds a tool when the session starts, unless `when` says no or another package has taken its name. */
  tool<Params extends TSchema, Details>(
    tool: ToolDefinition<Params, Details>,
    when?: (ctx: ExtensionContext) => boolean,
  ): void;
  /** Hears Esc in the TUI, where Pi has no run to abort. Returns a function that stops listening. */
  onEscape(ctx: ExtensionContext, listener: () => void): () => void;
  statusSection(section: StatusSection): void;
  /** Shows plain text in any mode. Without a UI, "info" goes to stdout in print mode and the rest to stderr. */
  notify(ctx: ExtensionContext, text: string, level?: NoticeLevel): void;
}

/** What a copy of this package announces before it loads. One that is already running marks it as spare. */
export interface Copy {
  root: string;
  spare: boolean;
}
