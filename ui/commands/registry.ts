import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { messageOf } from "../../machines/rules/errors.ts";
import type { App, Command } from "../../persistence/app.ts";
import { setExitCode } from "../exit-code.ts";
import { notify } from "../notify.ts";

/** Registers our commands and tools with Pi. `around` wraps every command's run. */
export function createRegistry(
  pi: ExtensionAPI,
  around: (run: () => Promise<void>, ctx: ExtensionCommandContext) => Promise<void>,
): Pick<App, "command" | "tool"> {
  const commands = new Map<string, Command>();

  async function run(name: string, args: string, ctx: ExtensionCommandContext): Promise<void> {
    const [word = ""] = args.split(/\s/, 1);
    const subcommand = `${name} ${word.toLowerCase()}`;
    if (commands.has(subcommand)) return run(subcommand, args.slice(word.length).trim(), ctx);
    try {
      await commands.get(name)?.run(args, ctx);
    } catch (error) {
      notify(ctx, messageOf(error), "error");
      setExitCode(ctx, 1);
    }
  }

  function complete(name: string, typed: string): AutocompleteItem[] | null {
    const items = [...commands]
      .filter(([key]) => key === name || key.startsWith(`${name} `))
      .flatMap(([key, { description, words }]) => {
        const subcommand = key.slice(name.length + 1);
        const own = Object.entries(words ?? {}).map(([word, text]) => [`${subcommand} ${word}`.trim(), text]);
        return subcommand ? [[subcommand, description], ...own] : own;
      })
      .map(([value = "", description]) => ({ value, label: value, description }))
      .filter(({ value }) => value.startsWith(typed.toLowerCase()));
    // An open list would swallow the Enter of a fully typed command.
    return items.length === 0 || items.some(({ value }) => value === typed.toLowerCase()) ? null : items;
  }

  return {
    command(name, command) {
      commands.set(name, command);
      if (name.includes(" ")) return;
      pi.registerCommand(name, {
        description: command.description,
        getArgumentCompletions: (typed) => complete(name, typed),
        handler: (args, ctx) => around(() => run(name, args.trim(), ctx), ctx),
      });
    },
    tool(tool, when) {
      // Two tools of one name at load time make Pi exit, so ours wait until every package has loaded.
      pi.on("session_start", (_event, ctx) => {
        if (when?.(ctx) === false || pi.getAllTools().some(({ name }) => name === tool.name)) return;
        pi.registerTool(tool);
      });
    },
  };
}
