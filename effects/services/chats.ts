import type { ChatName, Exchange, Thread } from "../../persistence/chats.ts";

/** A side conversation, as its screen and command see it. */
export interface Chat {
  name: ChatName;
  thread: Thread;
  /** The answer under way, as far as it has come. */
  pending: Omit<Exchange, "id"> | null;
  /** Takes in what other processes have added. Throws if the file cannot be read. */
  refresh(): void;
  /** Waits behind any earlier question. Never rejects; null if the session ended or the chat was cleared. */
  ask(question: string): Promise<{ answer?: string; problem: string } | null>;
  stop(): void;
  clear(): Promise<void>;
  /** Set by the open panel. */
  onChange?: () => void;
}

export interface AsideServices {
  chat(name: ChatName): Promise<Chat>;
}
