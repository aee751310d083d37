// Which proofs an objective's own words bind. Binding too little only loses a check; binding too much runs prose.

const SCRIPT = String.raw`(?!and\b)\w[\w:-]*(?:\.[\w:-]+)*`;
const VALUE = String.raw`(?!and\b)(?:\.{1,2}/|@)?\w(?:[\w./:-]*[\w/])?`;
/** Only these may precede the script. Any other could take it as its value, and `npm run` alone exits 0. */
const RUN_FLAG = `-[sr]|--(?:silent|recursive|workspaces)|(?:-w|--(?:workspace|filter|prefix|cwd))[ =]${VALUE}`;
const KNOWN_COMMANDS = [
  `(?:npm|pnpm|yarn|bun) run(?: (?:${RUN_FLAG}))* ${SCRIPT}`,
  "(?:npm|pnpm|yarn|bun|deno|dotnet|mix|swift|mvn|gradle|\\./gradlew|\\./mvnw|rake|composer) test",
  "(?:pnpm|yarn) (?:lint|build|check|typecheck)",
  "(?:mvn|gradle|\\./gradlew|\\./mvnw) (?:verify|check|build)",
  "make (?:test|check|lint)",
  "cargo (?:test|check|clippy|build)",
  "go (?:test|vet|build)",
  "(?:(?:uv|poetry) run |python3? -m )?pytest",
  "python3? -m unittest",
  "node --test",
  "npx (?:vitest run|jest|tsc|playwright test)",
  "(?:bundle exec )?rspec",
  "tox|ctest|phpunit",
];
const PATH = String.raw`(?!and/or\b)(?:\.{1,2}|[\w.-]+)/(?:\.\.\.|[\w./:-]*[\w/])?|\w[\w-]*\.(?:py|[cm]?[jt]sx?|rb)(?:::\w+)*`;
/** These take the next word as their value, as in "pytest -k cart". */
const TAKES_VALUE =
  "-(?:[jkmnptwC]|pl|run|tags|count)|--(?:filter|grep|package|project|test|features|workspace|prefix|config(?:uration)?)";
const FLAG = String.raw`(?:${TAKES_VALUE}) (?:${VALUE}|"[\w .:-]+"|'[\w .:-]+')|--?\w[\w-]*(?:=[\w./:-]*\w)?`;
/** A flag, or a path that is plainly one. A following word of prose is neither. */
const ARGUMENT = `(?:-- )?(?:${FLAG}|${PATH})`;
const KNOWN = String.raw`(?:${KNOWN_COMMANDS.join("|")})(?![\w-])(?: (?:${ARGUMENT}))*`;
/** It may be a list item, or in bold. */
const COMMAND = new RegExp(String.raw`^(?:[-*•]\s+)?\**(?:\x60([^\x60\n]+)\x60|["'“‘]?(${KNOWN})["'”’]?)\**`);
const VERIFIED_BY = /(?<!(?:not|never|n['’]t) (?:be )?)\bverified\s+by[:*]*(?:\s+running:?)?(?=\s)/i;
const JOINER = /^(?:,? +and +|, +| *&& *)/;
const LIST_NUMBER = /^([ \t]*)\d+[.)](?=\s)/gm;
/** Where a line that ends there has only been wrapped. */
const WRAP = /(?<=,|\band|&&|\b(?:npm|pnpm|yarn|bun|run|cargo|go|make)) *\n(?!\s*[-*•]\s) *|\n *(?=and )|\u00a0/g;

export interface NamedCheck {
  command: string;
  /** For a backticked command that is not a well-known one: the program that must exist for it to bind. */
  program: string | null;
}

/** The commands that a text begins with. */
function leadingChecks(text: string): NamedCheck[] {
  const checks: NamedCheck[] = [];
  let rest = text.trimStart();
  for (let match = COMMAND.exec(rest); match; match = COMMAND.exec(rest)) {
    const [whole, backticked, known = ""] = match;
    const command = (backticked ?? known).trim();
    const program = backticked ? (/^(?:\w+=\S*\s+)*\(?\s*(\S*)/.exec(command)?.[1] ?? "") : null;
    checks.push({ command, program });
    rest = rest.slice(whole.length);
    if (!JOINER.test(rest)) break;
    rest = rest.replace(JOINER, "");
  }
  return checks;
}

/** The items of the list that a text begins with, or else the text. An outer list's items are other work. */
function itemsOf(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  const [bullet, indent] = /^(\s*)[-*•]\s/.exec(lines[0] ?? "") ?? [];
  if (!bullet) return [text];
  const end = lines.findIndex((line) => !line.startsWith(bullet) && line.search(/\S/) <= (indent?.length ?? 0));
  return lines.slice(0, end < 0 ? undefined : end).filter((line) => line.startsWith(bullet));
}

/** The commands after "verified by", in order. */
export function namedChecks(objective: string): NamedCheck[] {
  const text = objective.replaceAll("\r\n", "\n").replace(LIST_NUMBER, "$1-").replace(WRAP, " ");
  return text.split(VERIFIED_BY).slice(1).flatMap(itemsOf).flatMap(leadingChecks);
}

const QUOTED = String.raw`\x60([^\x60\n]+)\x60|"([^"\n]+)"|'([^'\n]+)'|“([^”\n]+)”|‘([^’\n]+)’`;
const NEGATION = String.raw`(?<!(?:\bnot|\bnever|n['’]t)\s+)`;
const CHANGE_TARGET = new RegExp(
  String.raw`${NEGATION}\b(?:update|edit|fix|refactor|migrate)\s+(?:the\s+file\s+)?(?:${QUOTED})`,
  "gi",
);
const DESTINATION = new RegExp(
  String.raw`${NEGATION}\b(?:create|write|save|generate)\s+(?:(?:[\w-]+\s+){0,5}?(?:file|report|document|doc|summary|script|output|results?|notes)\s+(?:(?:to|at|as|in|named|called)\s+)?)?(?:${QUOTED}|((?:/|[A-Z]:\\)\S*\w))`,
  "gi",
);
const EXTENSION = String.raw`\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|sql|mdx?|txt|rst|jsonl?|ya?ml|toml|ini|xml|html?|s?css|vue|svelte|csv|tsv|pdf|svg|png|lock|log|conf|cfg)`;
const IN_PATH = String.raw`[\p{L}\p{N}_./\\~:-]`;
const MENTION = new RegExp(String.raw`(?<!${IN_PATH})${IN_PATH}+${EXTENSION}(?![\w(])`, "giu");

export interface NamedFile {
  path: string;
  /** Otherwise it binds only if it exists: `cart.total` may be no file, and "fix `cart.js`" may mean `src/cart.js`. */
  mayBeNew: boolean;
}

/** The one file that the objective says to create or change. Naming any second file turns this off. */
export function namedFile(objective: string): NamedFile | null {
  const prose = namedChecks(objective).reduce((text, { command }) => text.replace(command, ""), objective);
  const destinations = [...prose.matchAll(DESTINATION)];
  const targets = [...prose.matchAll(CHANGE_TARGET), ...destinations].map(
    (match) => match.slice(1).find(Boolean) ?? "",
  );
  const [path] = targets;
  if (!path || targets.some((other) => other !== path) || /[*?()<>|\n]|:\/\/|[/\\]$/.test(path)) return null;
  // Of a path with spaces, only the last word looks like a mention.
  const [own] = path.match(MENTION)?.slice(-1) ?? [];
  const others = (prose.match(MENTION) ?? []).filter((name) => name !== own && name !== `./${own}`);
  if (others.some((name) => !/^(?:node|next|vue|nuxt)\.js$/i.test(name))) return null;
  const surelyFile = new RegExp(`${EXTENSION}$`, "i").test(path) && !/\s/.test(path.replace(/.*[/\\]/, ""));
  return { path, mayBeNew: surelyFile && destinations.length > 0 };
}

const TEST_PATH =
  /(?:^|\/)(?:tests?|__tests__|specs?|__snapshots__)\/|(?:^|[/._-])(?:tests?|spec|conftest)(?:[._-][^/]*)?$|[a-z]Tests?\.\w+$/;

export function isTestFile(path: string): boolean {
  return TEST_PATH.test(path);
}
