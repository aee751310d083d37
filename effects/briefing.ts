import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { World } from "../machines/world.ts";
import { newestFirst } from "../persistence/restore.ts";
import type { App } from "./api.ts";

// Standing instructions travel as a message, because changing the system prompt would re-bill the conversation.
// Each is sent once, again after compaction, and withdrawn when it stops applying.

const BRIEF_TYPE = "statecraft-brief";

export interface Topic {
  /** Names the brief that applies now, or null if none does. A new key sends the brief again. */
  key(world: World): string | null;
  /** `prompt` is the user's message that opens the run, which need not be repeated. */
  text(world: World, prompt?: string): string;
  withdrawal?(): string;
}

/** The key that the model last heard for each topic. */
type Told = Record<string, string | null>;

interface BriefMessage {
  customType: string;
  content: string;
  display: false;
  details: Told;
}

export interface Briefing {
  add(name: string, topic: Topic): void;
  /** Brings the model up to date by the next request, in a run or out of one. */
  sync(ctx: ExtensionContext): void;
  /** The same, only during a run: the next one is briefed as it starts. */
  syncRun(ctx: ExtensionContext): void;
  /** The same, when a compaction has just dropped what it was told. */
  afterCompaction(ctx: ExtensionContext): void;
  /** Sends a text with the next run, unless the model has had it since the last compaction. */
  once(name: string, text: string): void;
  /** Holds the next request until `work` has ended, so that its brief can hold what `work` finds. */
  beforeRequest(wanted: AbortSignal, work: (ctx: ExtensionContext) => Promise<void>): Promise<void>;
}

function toldOnBranch(ctx: ExtensionContext): Told {
  let told: Told = {};
  for (const entry of newestFirst(ctx.sessionManager)) {
    if (entry.type === "compaction") break;
    if (entry.type === "custom_message" && entry.customType === BRIEF_TYPE)
      told = { ...(entry.details as Told), ...told };
  }
  return told;
}

export function createBriefing({ pi, workflows }: App): Briefing {
  const topics = new Map<string, Topic>();
  /** A cache of `toldOnBranch`. */
  let told: Told | undefined;
  /** What each brief says on each topic, and the prompt that it follows. Two may be on their way at once. */
  const drafts = new WeakMap<Told, { texts: Map<string, string>; prompt?: string }>();

  /** `draft` holds the texts of a brief that the model has not seen yet, which newer ones replace. */
  function due(ctx: ExtensionContext, prompt?: string, draft = new Map<string, string>()): BriefMessage | undefined {
    told ??= toldOnBranch(ctx);
    const world = workflows.world();
    const texts = new Map(draft);
    for (const [name, topic] of topics) {
      const key = topic.key(world);
      if (key === (told[name] ?? null)) continue;
      const text = key === null ? topic.withdrawal?.() : topic.text(world, prompt);
      if (text === undefined) continue;
      texts.set(name, text);
      told[name] = key;
    }
    if (texts.size === 0) return undefined;
    const details: Told = Object.fromEntries([...texts.keys()].map((name) => [name, told?.[name] ?? null]));
    drafts.set(details, { texts, prompt });
    const { withdrawals = [], briefs = [] } = Object.groupBy(texts, ([name]) =>
      details[name] === null ? "withdrawals" : "briefs",
    );
    const content = [...withdrawals, ...briefs].map(([, text]) => text).join("\n\n");
    return { customType: BRIEF_TYPE, content, display: false, details };
  }

  /**
   * The brief is held as it enters the conversation, and then written again. A second message would reach the
   * session only after the first response, and so change what had been sent.
   */
  function beforeRequest(wanted: AbortSignal, work: (ctx: ExtensionContext) => Promise<void>): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const { signal: life } = workflows.scope();
    const hold = (ctx: ExtensionContext): Promise<void> => {
      stopListening();
      return work(ctx).then(resolve, reject);
    };
    const listeners = [
      pi.on("message_end", async ({ message }, ctx) => {
        if (message.role !== "custom" || message.customType !== BRIEF_TYPE) return;
        const draft = drafts.get(message.details as Told);
        await hold(ctx);
        return life.aborted ? undefined : { message: { ...message, ...due(ctx, draft?.prompt, draft?.texts) } };
      }),
      // A request that no brief precedes, as for a reply that was queued, waits all the same.
      pi.on("context", async (_event, ctx) => {
        await hold(ctx);
        if (!life.aborted) sync(ctx);
      }),
    ];
    function stopListening(): void {
      for (const stop of listeners) stop();
    }
    wanted.addEventListener("abort", stopListening);
    return promise;
  }

  function sync(ctx: ExtensionContext): void {
    const brief = due(ctx);
    if (!brief) return;
    // Steering would cost a request if the run is ending, and Esc would discard it.
    pi.sendMessage(brief, { triggerTurn: false });
    // But this way Pi adds it only after the current turn, so one request may have to borrow it.
    const stopLending = pi.on("context", ({ messages }) => {
      if (messages.some((sent) => sent.role === "custom" && sent.content === brief.content)) return;
      // A user's message stays last, or a side question would seem to have been overtaken.
      const at = messages.at(-1)?.role === "user" ? -1 : messages.length;
      return { messages: messages.toSpliced(at, 0, { role: "custom", ...brief, timestamp: Date.now() }) };
    });
    // Not at the first use, which may be by a side chat.
    const stopWatching = pi.on("message_end", ({ message }) => void (message.role === "assistant" && release()));
    function release(): void {
      stopLending();
      stopWatching();
    }
    workflows.scope().signal.addEventListener("abort", release, { once: true });
  }

  function syncRun(ctx: ExtensionContext): void {
    if (workflows.world().run.matches("running")) sync(ctx);
  }

  workflows.subscribe((_ctx, { event }) => {
    if (event.type === "restored") told = undefined;
  });
  pi.on("before_agent_start", (event, ctx) => ({ message: due(ctx, "prompt" in event ? event.prompt : undefined) }));
  // A command can get in while a later extension holds up the start.
  pi.on("agent_start", (_event, ctx) => sync(ctx));

  return {
    add: (name, topic) => void topics.set(name, topic),
    sync,
    syncRun,
    beforeRequest,
    afterCompaction(ctx) {
      told = {};
      syncRun(ctx);
    },
    once(name, text) {
      const key = (): string => {
        topics.delete(name);
        return "sent";
      };
      topics.set(name, { key, text: () => text });
    },
  };
}
