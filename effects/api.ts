import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem, Editor, TUI } from "@earendil-works/pi-tui";
import type { TSchema } from "typebox";
import type { Changes, Check, Examination } from "../machines/goal/checks.ts";
import type { Goal, GoalSpec, Terms } from "../machines/goal/context.ts";
import type { Limits } from "../machines/loop/context.ts";
import type { Effect, Effects, Status, Unstamped, World, WorldEvent } from "../machines/world.ts";
import type { SettingsStore } from "../persistence/settings/store.ts";
import type { RunEndListener, SessionServices } from "./services/session.ts";

// All that `ui` may import from `effects`: types, never code. The services themselves are handed to it.

export type * from "./services/chats.ts";
export type * from "./services/costs.ts";
export type * from "./services/modes.ts";
export type * from "./services/session.ts";
export type * from "./services/terminal.ts";

export type NoticeLevel = "info" | "warning" | "error";

export interface Command {
  /** Empty for a subcommand that only our own code runs, which completion leaves out. */
  description: string;
  /**
   * The words that may follow the command, each with a short description, for completion. "use work" is offered after
   * "use", and an option such as "--turns" after any text. A getter is read afresh each time.
   */
  words?: Record<string, string>;
  /** It also runs after piped input or an `@file` argument, and gets that text as `attached`. */
  takesAttached?: boolean;
  /** `args` is trimmed. A thrown error is shown to the user, and gives exit code 1 without a UI. */
  run(args: string, ctx: ExtensionCommandContext, attached?: string): void | Promise<void>;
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
  /** Starts the job with this id. The effect `cancel`, the scope's end or starting it again aborts the signal. */
  job(id: string): AbortSignal;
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

export interface GivenCheck extends Pick<Check, "command" | "source"> {
  /** It was typed without quotes, so its program must exist. */
  unquoted?: boolean;
}

/** A goal as the user or an approved plan states it. */
export interface GoalRequest extends Partial<Pick<GoalSpec, "plan" | "fresh" | "review" | "testsMayChange">> {
  /** As typed: it may be, or mention, an `@file`. */
  objective: string;
  /** Piped input and `@file` arguments. The model reads it; it binds no check and no limit. */
  attached?: string;
  /** Besides those that the objective's own words bind. */
  checks?: GivenCheck[];
  limits?: Partial<Limits>;
}

/** The part of a goal's commands that touches files and processes. */
export interface GoalServices {
  /** Throws, naming the remedy, unless a goal could take a turn and be reviewed. */
  assertCanRun(review: GoalSpec["review"], ctx: ExtensionContext): Promise<void>;
  /** Binds the proofs. Throws on a bad file, an objective that is too long, or a check that the guard refuses. */
  bind(request: GoalRequest, ctx: ExtensionContext): Promise<Terms>;
  /** All of `assertCanRun` and `bind`: what `goal.start` needs. */
  specify(request: GoalRequest, ctx: ExtensionContext): Promise<GoalSpec>;
  /** Runs the proofs. Null if `signal` cancelled it. */
  examine(goal: Goal, cwd: string, signal: AbortSignal): Promise<Examination | null>;
  /** The files changed since the goal began, or null where that cannot be told. */
  changes(goal: Goal, cwd: string, signal: AbortSignal): Promise<Changes | null>;
}

export interface Change {
  event: WorldEvent;
  effects: Effect[];
}

export interface App {
  workflows: Workflows;
  pi: ExtensionAPI;
  settings: SettingsStore;
  session: SessionServices;
  /**
   * Hears how each run ended, after the charts and in the order of subscription. Pi awaits each listener, and takes no
   * input meanwhile. Returns a function that unsubscribes.
   */
  onRunEnd(listener: RunEndListener): () => void;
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
  piEditor: PiEditor;
  statusSection(section: StatusSection): void;
  /** Shows plain text in any mode. Without a UI, "info" goes to stdout in print mode and the rest to stderr. */
  notify(ctx: ExtensionContext, text: string, level?: NoticeLevel): void;
}

/** The part of `ui` that the app is built on. */
export interface Frontend extends Pick<App, "notify" | "onEscape"> {
  /** Never rejects: the command's error is shown to the user. */
  runCommand(command: Command, args: string, ctx: ExtensionCommandContext, attached?: string): Promise<void>;
  /** What may follow `/name typed`. */
  complete(commands: ReadonlyMap<string, Command>, name: string, typed: string): AutocompleteItem[] | null;
  /** Of a print or JSON run. */
  setExitCode(ctx: ExtensionContext, code: number): void;
}

/** What Pi's interfaces leave out of its editor. */
export interface PiEditor {
  /** Runs `paste`. If that added a marker for a text which already has one, the first opens in place instead. */
  expandingRepeats(ctx: ExtensionContext, editor: Editor, paste: () => void): void;
  /** Otherwise Esc is closing a dialog or a completion list. */
  isPromptFocused(ctx: ExtensionContext, tui: TUI): boolean;
}

/** What a copy of this package announces before it loads. One that is already running marks it as spare. */
export interface Copy {
  root: string;
  spare: boolean;
}
