import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App, Command } from "../../effects/api.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { setExitCode } from "../exit-code.ts";
import { notify } from "../notify.ts";
import { invocationOf, watchClashes } from "./clashes.ts";
import { complete } from "./completion.ts";

interface Registry extends Pick<App, "command" | "tool" | "isMisread"> {
  /** Runs a line such as "/handoff now" with a command context. From `agent_settled`, Pi waits for it to finish. */
  invoke(commandLine: string): void;
}

function firstWord(text: string): [word: string, rest: string] {
  const [word = ""] = text.split(/\s/, 1);
  return [word, text.slice(word.length).trim()];
}

/** Registers our commands and tools with Pi. `around` wraps every command's run. */
export function createRegistry(
  pi: ExtensionAPI,
  around: (run: () => Promise<void>, ctx: ExtensionCommandContext) => Promise<void>,
): Registry {
  const commands = new Map<string, Command>();
  const tools = new Map<string, string>();
  let latestRun: Promise<void> | undefined;

  async function run(name: string, args: string, ctx: ExtensionCommandContext): Promise<void> {
    const [word, rest] = firstWord(args);
    const subcommand = `${name} ${word.toLowerCase()}`;
    if (commands.has(subcommand)) return run(subcommand, rest, ctx);
    try {
      await commands.get(name)?.run(args, ctx);
    } catch (error) {
      notify(ctx, messageOf(error), "error");
      setExitCode(ctx, 1);
    }
  }

  function invoke(commandLine: string): void {
    const [name, args] = firstWord(commandLine.replace(/^\//, ""));
    const invocation = invocationOf(pi, commands, name);
    // Pi would send an unknown command to the model.
    if (!invocation) throw new Error(`statecraft has no command named /${name}.`);
    pi.sendUserMessage(`/${invocation} ${args}`, { expandPromptTemplates: true });
  }

  function isOurs(text: string): boolean {
    return text.startsWith("/") && commands.has(firstWord(text.slice(1))[0]);
  }

  // Pi takes one of our commands for a prompt when it has renamed it in a clash, or when no space follows the name.
  pi.on("input", async ({ text, source }) => {
    if (source === "extension" || !isOurs(text)) return;
    latestRun = undefined;
    invoke(text);
    // Pi has entered the handler by now, and print mode ends as soon as this one returns.
    await Promise.allSettled([latestRun]);
    return { action: "handled" };
  });
  watchClashes(pi, commands, tools);

  return {
    invoke,
    isMisread: (text) =>
      isOurs(text) && text.split(" ", 1)[0] !== `/${invocationOf(pi, commands, firstWord(text.slice(1))[0])}`,
    command(name, command) {
      commands.set(name, command);
      if (name.includes(" ")) return;
      pi.registerCommand(name, {
        description: command.description,
        // Words may be read from a file. If it is bad, running the command says so.
        getArgumentCompletions(typed) {
          try {
            return complete(commands, name, typed);
          } catch {
            return null;
          }
        },
        handler(args, ctx) {
          latestRun = around(() => run(name, args.trim(), ctx), ctx);
          return latestRun;
        },
      });
    },
    tool(tool, when) {
      // Two tools of one name at load time make Pi exit, so ours wait until every package has loaded.
      pi.on("session_start", (_event, ctx) => {
        if (when?.(ctx) === false) return;
        tools.set(tool.name, tool.description);
        if (!pi.getAllTools().some(({ name }) => name === tool.name)) pi.registerTool(tool);
      });
    },
  };
}
