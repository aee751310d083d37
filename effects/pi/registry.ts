import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { App, Command, Frontend } from "../api.ts";
import { splitAttachedInput } from "./attached-input.ts";
import { invocationOf, watchClashes } from "./clashes.ts";

type RunWrapper = (run: () => Promise<void>, ctx: ExtensionCommandContext) => Promise<void>;

interface Registry extends Pick<App, "command" | "tool" | "isMisread"> {
  /** Runs a line such as "/handoff now" with a command context. From `agent_settled`, Pi waits for it to finish. */
  invoke(commandLine: string): void;
  /** From now on every command runs inside `wrapper`. */
  wrapRuns(wrapper: RunWrapper): void;
}

function firstWord(text: string): [word: string, rest: string] {
  const [word = ""] = text.split(/\s/, 1);
  return [word, text.slice(word.length).trim()];
}

/** Registers our commands and tools with Pi. */
export function createRegistry(pi: ExtensionAPI, frontend: Frontend): Registry {
  const commands = new Map<string, Command>();
  const tools = new Map<string, string>();
  let around: RunWrapper = (run) => run();
  let latestRun: Promise<void> | undefined;
  let isFirstInput = true;
  /** For the command that is being invoked. Pi passes a handler only its line. */
  let pendingAttached: string | undefined;

  async function run(name: string, args: string, ctx: ExtensionCommandContext, attached?: string): Promise<void> {
    const [word, rest] = firstWord(args);
    const subcommand = `${name} ${word.toLowerCase()}`;
    if (commands.has(subcommand)) return run(subcommand, rest, ctx);
    const command = commands.get(name);
    if (command) await frontend.runCommand(command, args, ctx, attached);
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

  function takesAttached(line: string): boolean {
    return isOurs(line) && commands.get(firstWord(line.slice(1))[0])?.takesAttached === true;
  }

  // Pi takes one of our commands for a prompt when it has renamed it in a clash, when no space follows the name,
  // or when it has put attached input before it.
  pi.on("input", async ({ text, source }) => {
    if (source === "extension") return;
    const split = isFirstInput ? splitAttachedInput(text) : undefined;
    isFirstInput = false;
    const { line, attached } = split && takesAttached(split.line) ? split : { line: text, attached: undefined };
    if (!isOurs(line)) return;
    latestRun = undefined;
    pendingAttached = attached;
    invoke(line);
    // Pi has entered the handler by now, and print mode ends as soon as this one returns.
    await Promise.allSettled([latestRun]);
    return { action: "handled" };
  });
  watchClashes(pi, commands, tools, frontend.notify);

  return {
    invoke,
    wrapRuns(wrapper) {
      around = wrapper;
    },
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
            return frontend.complete(commands, name, typed);
          } catch {
            return null;
          }
        },
        handler(args, ctx) {
          const attached = pendingAttached;
          pendingAttached = undefined;
          latestRun = around(() => run(name, args.trim(), ctx, attached), ctx);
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
