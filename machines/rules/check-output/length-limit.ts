const MAX_LENGTH = 3000;
const ROOM_FOR_LAST_LINE = 30;

/** As many whole entries as fit, one below the other, and then how many did not. */
export function joinWithinLimit(entries: string[], noun = ""): string {
  const shown: string[] = [];
  let length = 0;
  for (const entry of entries) {
    length += entry.length + 1;
    if (length > MAX_LENGTH - ROOM_FOR_LAST_LINE) break;
    shown.push(entry);
  }
  if (shown.length < entries.length) shown.push(`and ${entries.length - shown.length} more ${noun}`.trimEnd());
  return shown.join("\n");
}
