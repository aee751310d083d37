import type { RuleId } from "./policy.ts";

// The guard runs nothing, so where a value cannot be known a mark stands in for it and says where it came from.
// Marks are plain text, so they travel through variables, pipes, files and `sh -c` just as the value would.

const SECRETS = ["secret-store", "secret-file", "environment", "possible-secret"] as const satisfies RuleId[];
export type Secret = (typeof SECRETS)[number];

type Origin =
  | Secret
  | "unknown"
  | "freeform" // a secret that is not in `NAME=value` lines
  | "port-owner" // the id of a process that holds a port
  | "matched-process" // the id of a process found by name
  | "download"
  | "listing" // file names from a walk of a folder
  | "sed"
  | "search"; // lines from any file in a folder

const MARK = /\ue000[a-z-]+\ue001/g;

export const mark = (origin: Origin): string => `\ue000${origin}\ue001`;
export const UNKNOWN: string = mark("unknown");

export function carries(text: string, origin: Origin): boolean {
  return isUncertain(text) && text.includes(mark(origin));
}

export const isUncertain = (text: string): boolean => text.includes("\ue000");

/** A download itself, not some text that only has one inside it. */
export const isDownload = (text: string): boolean => text.startsWith("\ue000") && carries(text, "download");

export function secretsIn(text: string): Secret[] {
  return SECRETS.filter((secret) => carries(text, secret));
}

/** What is still known of a text after some program has reshaped it. */
export function marksOf(text: string): string {
  return [...new Set(text.match(MARK))].join("") || UNKNOWN;
}

export function replaceSecrets(text: string, replacement: string): string {
  return secretsIn(text).reduce((rest, secret) => rest.replaceAll(mark(secret), replacement), text);
}

/** For people to read. */
export function unmarked(text: string): string {
  return text.replace(MARK, "…");
}
