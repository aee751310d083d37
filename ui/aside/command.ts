import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { App, Chat } from "../../effects/api.ts";
import { messageOf } from "../../machines/rules/errors.ts";
import { meantSubcommand } from "../../machines/rules/subcommands.ts";
import type { Exchange } from "../../persistence/chats.ts";
import { HELP_SYNONYMS, nearMiss } from "../commands/near-miss.ts";
import { setExitCode } from "../exit-code.ts";
import { showPanel } from "../show-panel.ts";
import { plain } from "../text.ts";
import { ChatScreen } from "./chat-screen.ts";
import { promotable, promote } from "./promote.ts";

/** Of the free rows. The rest keeps the main work in view. */
const PANEL_SHARE = 0.6;

const SYNONYMS = {
  stop: ["cancel", "abort", "off", "pause", "quit", "exit", "close"],
  clear: ["reset", "delete", "new"],
  promote: [],
  help: HELP_SYNONYMS,
};

function usage({ name }: Chat): string {
  return `Usage: /${name} <question> | promote | stop | clear`;
}

function exchangeText({ question, answer }: Exchange): string {
  return plain(`Question: ${question}\n\n${answer}`);
}

/** Asks, and says how it went unless the panel is there to show it. */
async function ask({ notify }: App, chat: Chat, question: string, ctx: ExtensionContext): Promise<void> {
  const result = await chat.ask(question);
  if (!result || chat.onChange) return;
  const { answer, problem } = result;
  const tui = ctx.mode === "tui";
  if (answer) notify(ctx, tui ? `Your side answer is ready: /${chat.name} shows it.` : answer);
  if (!problem) return;
  const kept = tui ? `Your question is kept in /${chat.name}.` : `Not answered: /${chat.name} ${question}`;
  notify(ctx, answer ? problem : `${problem}\n${kept}`, "error");
  setExitCode(ctx, 1);
}

/** Pi does not list its built-in commands, so any lone `/word` counts too. */
function isCommand({ pi }: App, text: string): boolean {
  const [first] = text.split(/\s/, 1);
  return /^\/[\w-]+$/.test(text) || pi.getCommands().some(({ name }) => first === `/${name}`);
}

async function openPanel(app: App, chat: Chat, ctx: ExtensionContext, review?: Exchange): Promise<void> {
  const scope = app.workflows.scope();
  await showPanel(
    ctx,
    (host) =>
      new ChatScreen(host, chat, {
        review,
        keys: app.settings.current.keys,
        world: scope.world,
        ask: (question) => void ask(app, chat, question, ctx),
        clear: () => void chat.clear().catch((error) => app.notify(ctx, messageOf(error), "error")),
        isCommand: (text) => isCommand(app, text),
        promote: (exchange) => promote(chat.name, exchange, scope),
      }),
    { signal: scope.signal, maxRows: (free) => Math.floor(free * PANEL_SHARE) },
  );
}

async function promoteLatest(app: App, chat: Chat, ctx: ExtensionContext): Promise<void> {
  const scope = app.workflows.scope();
  const latest = promotable(chat, scope.world());
  if (ctx.mode === "tui") return openPanel(app, chat, ctx, latest);
  // Without a UI nobody can be asked, and the command is the consent.
  const agreed =
    !ctx.hasUI ||
    (await ctx.ui.confirm("Send this answer to the main work?", exchangeText(latest), { signal: scope.signal }));
  if (!scope.signal.aborted) app.notify(ctx, agreed ? promote(chat.name, latest, scope) : "Nothing was promoted.");
}

/** `/btw` and `/side`. */
export async function runChat(app: App, chat: Chat, args: string, ctx: ExtensionContext): Promise<void> {
  const word = args.toLowerCase();
  if (word === "stop") return chat.pending ? chat.stop() : app.notify(ctx, "No answer is under way.");
  if (word === "clear") {
    await chat.clear();
    return app.notify(ctx, `The /${chat.name} chat is cleared.`);
  }
  if (word === "promote" || !args) chat.refresh();
  if (word === "promote") return promoteLatest(app, chat, ctx);
  if (/^(?:help|--help|-h)$/.test(word)) return app.notify(ctx, usage(chat));
  // One word can be a whole question, as "Why?" is.
  const meant = meantSubcommand(args, SYNONYMS);
  if (meant) throw nearMiss(chat.name, meant, "a question");

  const asking = args && ask(app, chat, args, ctx);
  if (ctx.mode === "tui") return openPanel(app, chat, ctx);
  // Print mode ends when the command returns. An RPC client should not wait for its response.
  if (asking) return ctx.hasUI ? undefined : asking;
  const latest = chat.thread.exchanges.at(-1);
  app.notify(ctx, latest ? exchangeText(latest) : usage(chat));
}
