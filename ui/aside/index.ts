import type { App, AsideServices } from "../../effects/api.ts";
import type { ChatName } from "../../persistence/chats.ts";
import { showQueue } from "./queue.ts";

const DESCRIPTIONS: Record<ChatName, string> = {
  btw: "Ask about the main work without disturbing it",
  side: "Open this project's side chat, which sees nothing of the main work",
};

export function asideScreens(app: App, services: AsideServices): void {
  for (const name of ["btw", "side"] as const) {
    app.command(name, {
      description: DESCRIPTIONS[name],
      // Not subcommands, or "/side clear the cache how?" would empty the chat.
      words: {
        promote: "Send the latest answer to the main work",
        stop: "Stop the answer under way",
        clear: "Empty this chat",
      },
      async run(args, ctx) {
        const { runChat } = await import("./command.ts");
        await runChat(app, await services.chat(name), args, ctx);
      },
    });
  }
  showQueue(app);
}
