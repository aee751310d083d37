import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { TSchema } from "typebox";
import type { SettingsStore } from "./settings/store.ts";

// What extension.ts hands to `effects` and `ui`. The types live here because neither may import the other.

export type NoticeLevel = "info" | "warning" | "error";

export interface Command {
  description: string;
  /** The words that may follow the command, each with a short description, for completion. */
  words?: Record<string, string>;
  /** `args` is trimmed. A thrown error is shown to the user, and gives exit code 1 without a UI. */
  run(args: string, ctx: ExtensionCommandContext): void | Promise<void>;
}

export interface StatusSection {
  /** Lines for `/status`. */
  lines(ctx: ExtensionContext): string[];
}

export interface App {
  pi: ExtensionAPI;
  settings: SettingsStore;
  /** Adds `/name`. A name such as "statecraft config" adds a subcommand. */
  command(name: string, command: Command): void;
  /** Adds a tool when the session starts, unless `when` says no or another package has taken its name. */
  tool<Params extends TSchema, Details>(
    tool: ToolDefinition<Params, Details>,
    when?: (ctx: ExtensionContext) => boolean,
  ): void;
  statusSection(section: StatusSection): void;
  /** Shows plain text in any mode. Without a UI, "info" goes to stdout in print mode and the rest to stderr. */
  notify(ctx: ExtensionContext, text: string, level?: NoticeLevel): void;
}
