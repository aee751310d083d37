export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `7s`, `1m 05s`, `1h 02m`; at least one second. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const pad = (part: number): string => String(Math.floor(part) % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${pad(seconds)}s`;
  return `${Math.floor(seconds / 3600)}h ${pad(seconds / 60)}m`;
}

/** `950`, `1.5k`, `188k`, `1.2M`. */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens));
  const [size, unit] = tokens < 999_500 ? [tokens / 1000, "k"] : [tokens / 1e6, "M"];
  return `${Number(size.toFixed(size < 10 ? 1 : 0))}${unit}`;
}

export function formatCost(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** The start of `text`, never cut inside a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** `14:02`, in local time. */
export function formatClock(time: number): string {
  return new Date(time).toTimeString().slice(0, 5);
}

/** The first `most`, and a count of the rest. */
export function firstFew(items: string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}
