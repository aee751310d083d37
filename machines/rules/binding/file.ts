// The one file that an objective says to create or change.
import { isTestFile } from "../test-files.ts";

const QUOTED = String.raw`\x60([^\x60\n]{1,300})\x60|"([^"\n]{1,300})"|'([^'\n]{1,300})'|“([^”\n]{1,300})”|‘([^’\n]{1,300})’`;
const CHANGE_TARGET = new RegExp(
  String.raw`\b(?:update|edit|fix|refactor|migrate)\s+(?:the\s+file\s+)?(?:${QUOTED})`,
  "gi",
);
const DESTINATION = new RegExp(
  String.raw`\b(?:create|write|save|generate)\s+(?:(?:[\w-]+\s+){0,5}?(?:file|report|document|doc|summary|script|output|results?|notes)\s+(?:(?:to|at|as|in|named|called)\s+)?)?(?:${QUOTED}|((?:/|[A-Z]:\\)\S*\w))`,
  "gi",
);
const EXTENSION = String.raw`\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|sql|mdx?|txt|rst|jsonl?|ya?ml|toml|ini|xml|html?|s?css|vue|svelte|csv|tsv|pdf|svg|png|lock|log|conf|cfg)`;
const IN_PATH = String.raw`[\p{L}\p{N}_./\\~:-]`;
const MENTION = new RegExp(String.raw`(?<!${IN_PATH})${IN_PATH}+${EXTENSION}(?![\w(])`, "giu");

/** Before the verb, in its clause: the change is forbidden, or only allowed. */
const NOT_ASKED = /(?:\b(?:not|never|no need|if|may|can|optionally)\b|n['’]t)[^.,;\n]{0,40}$/i;
/** After the name: the change is only allowed, or the file is to stay as it is. */
const LEFT_ALONE =
  /^ (?:only )?(?:if|when|as) (?:needed|necessary|required|you)|(?:\bwithout|\bnot|\bnever|n['’]t) (?:touch|chang|edit|modify)\w* (?:it|(?:the|that|this) file)\b|\b(?:leave|keep) (?:it|(?:the|that|this) file)(?: itself)? (?:alone|as|un)/i;

/** A longer objective is a plan, in which one file is a detail. */
const LONGEST_OBJECTIVE = 600;
const MOST_LINES = 4;

export interface NamedFile {
  path: string;
  /** Otherwise it binds only if it exists: `cart.total` may be no file, and "fix `cart.js`" may mean `src/cart.js`. */
  mayBeNew: boolean;
}

/** `prose` is the objective without its checks. Naming any second file turns this off. */
export function namedFile(prose: string): NamedFile | null {
  if (prose.length > LONGEST_OBJECTIVE || prose.split("\n").length > MOST_LINES) return null;
  const isAsked = ({ 0: words, index }: RegExpExecArray): boolean =>
    !NOT_ASKED.test(prose.slice(0, index)) && !LEFT_ALONE.test(prose.slice(index + words.length));
  const destinations = [...prose.matchAll(DESTINATION)].filter(isAsked);
  const changes = [...prose.matchAll(CHANGE_TARGET)].filter(isAsked);
  const targets = [...changes, ...destinations].map((match) => match.slice(1).find(Boolean) ?? "");
  const [path] = targets;
  if (!path || targets.some((other) => other !== path) || /[*?()<>|\n\ufffc]|:\/\/|[/\\]$/.test(path)) return null;
  if (isTestFile(path)) return null;
  // Of a path with spaces, only the last word looks like a mention.
  const [own] = path.match(MENTION)?.slice(-1) ?? [];
  const others = (prose.match(MENTION) ?? []).filter((name) => name !== own && name !== `./${own}`);
  if (others.some((name) => !/^(?:node|next|vue|nuxt)\.js$/i.test(name))) return null;
  const surelyFile = new RegExp(`${EXTENSION}$`, "i").test(path) && !/\s/.test(path.replace(/.*[/\\]/, ""));
  return { path, mayBeNew: surelyFile && destinations.length > 0 };
}
