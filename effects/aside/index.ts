import type { ChatName } from "../../persistence/chats.ts";
import type { App, AsideServices, Chat, Handlers } from "../api.ts";
import { watchDelivery } from "./delivery.ts";

export function asideEffects(app: App): {
  handlers: Handlers<"findDelivered" | "findSession">;
  services: AsideServices;
} {
  const chats: Partial<Record<ChatName, Chat>> = {};
  return {
    handlers: watchDelivery(app),
    services: {
      async chat(name) {
        const { SideChat } = await import("./chat.ts");
        chats[name] ??= new SideChat(app, name);
        return chats[name];
      },
    },
  };
}
