import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Receipt } from "../../persistence/receipt.ts";

export interface Totals {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost: number;
}

export interface Figures {
  /** Of every branch, as Pi counts them. */
  totals: Totals;
  cacheHit?: number;
  /** The last good response on this branch. */
  response?: AssistantMessage;
  /** Null from a compaction until the next response. */
  contextTokens: number | null;
}

/** How the latest request came out. Receipts, the title and the bell all go by it. */
export interface Ending {
  outcome: Receipt["outcome"];
  /** It stopped by itself, so the user has yet to hear of it. */
  needsUser?: boolean;
  advice?: string;
  /** A goal's card has just named the changed files, which it can do even without Git. */
  changesListed?: boolean;
}

export interface Requests {
  /** From a request's start until it settles, across Pi's retries and compactions. */
  busy(): boolean;
  /** Undefined until there has been one. */
  ending(): Ending | undefined;
}

export interface TerminalServices {
  /** Cheap enough to call for each frame. */
  figures(ctx: ExtensionContext): Figures;
  /** Whether requests to this model ask for the priority tier. */
  isFast(model: ExtensionContext["model"]): boolean;
  /** Saves a receipt as each run ends, with the outcome that `requests` gives it. */
  recordReceipts(requests: Requests): void;
}
