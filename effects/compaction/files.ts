import type { CompactionEntry, ProjectedSessionEntry } from "@earendil-works/pi-coding-agent";

/** The `details` of Pi's own compactions, and so of ours. */
export interface FileLists {
  readFiles: string[];
  modifiedFiles: string[];
}

export function listsOf(compaction: CompactionEntry | null | undefined): FileLists {
  const { readFiles, modifiedFiles } = (compaction?.details ?? {}) as Partial<FileLists>;
  const list = (paths: unknown): string[] => (Array.isArray(paths) ? paths : []);
  return { readFiles: list(readFiles), modifiedFiles: list(modifiedFiles) };
}

/** The files that `messages` read and changed, added to the earlier lists. */
export function fileListsOf(messages: ProjectedSessionEntry["messages"], earlier: FileLists): FileLists {
  const [read, modified] = [new Set(earlier.readFiles), new Set(earlier.modifiedFiles)];
  const lists: Record<string, Set<string>> = { read, write: modified, edit: modified };
  for (const message of messages) {
    const direct = message.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];
    const nested = message.role === "toolResult" ? (message.nestedCalls?.calls ?? []) : [];
    for (const { name, arguments: args } of [...direct, ...nested]) {
      if (typeof args?.path === "string" && Object.hasOwn(lists, name)) lists[name]?.add(args.path);
    }
  }
  return { readFiles: [...read].filter((path) => !modified.has(path)).sort(), modifiedFiles: [...modified].sort() };
}

export function formatFileLists({ readFiles, modifiedFiles }: FileLists): string {
  return Object.entries({ "read-files": readFiles, "modified-files": modifiedFiles })
    .map(([tag, paths]) => (paths.length > 0 ? `\n\n<${tag}>\n${paths.join("\n")}\n</${tag}>` : ""))
    .join("");
}
