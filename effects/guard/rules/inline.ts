import { byName, type Call } from "./call.ts";
import { UNKNOWN } from "./marks.ts";
import { isSecretName } from "./paths.ts";

// A plain look into inline code. Strings and comments are set aside first, so that code which only mentions
// a command is not taken for code that runs it.

const CODE_OPTIONS = byName({
  python: ["-c"],
  "node|bun|tsx|deno": ["-e", "-p", "--eval", "--print"],
  "ruby|perl": ["-e", "-E"],
  php: ["-r"],
});

/** The code an interpreter is given: on its command line, on standard input, or in a file that was just written. */
export function inlineCode(call: Call, stdin: string, read: (path: string) => string): string | undefined {
  if (call.name === "awk") return call.operands.find((program) => /system\(|ENVIRON/.test(program));
  const options = CODE_OPTIONS.get(call.name);
  if (!options) return undefined;
  if (call.args[0] === "eval" || call.args[0] === "-pe") return call.args.at(-1);
  if (call.has(...options)) return call.values(...options).join("\n");
  if (call.has("-m", "--check")) return undefined;
  const [file = "-"] = call.operands;
  if (file === "-") return stdin;
  const written = read(file);
  return written === UNKNOWN ? undefined : written;
}

const STRING_OR_COMMENT =
  /(\bf)?(?:("""|'''|`)((?:\\.|[^\\])*?)\2|(["'])((?:\\.|[^\\\n])*?)\4)|(?<=^|\s)(?:#|\/\/)[^\n]*/gs;

/** The code with `§n§` for each string, followed by any expressions that the string interpolates. */
function setAside(source: string, strings: string[]): string {
  return source.replace(STRING_OR_COMMENT, (_all, format, quote, long?: string, _short?: string, short?: string) => {
    const text = long ?? short;
    if (text === undefined) return "";
    const holes = format || quote === "`" ? (text.match(format ? /(?<=\{)[^{}]+/g : /(?<=\$\{)[^{}]+/g) ?? []) : [];
    return [`§${strings.push(text) - 1}§`, ...holes.map((hole) => setAside(hole, strings))].join(" + ");
  });
}

const PRINTS = /\b(p?print\w*|puts|pp|echo|say|console\.\w+|stdout\.write|var_dump|p(?= [A-Z]))\b[^\n;]*/g;
const WRITES = /\b(write\w*|append\w*|dump|unlink\w*|remove|rename\w*|copy\w*|rm\w*)\(/;
const READS = /\b(open|read\w*|require|Path|Bun\.file|file_get_contents)\([^\n;)]*/g;
const REMOVES_TREE =
  /\b(rmtree|rm_rf?|remove_tree|removeSync|rimraf(\.sync)?)\b[( ][^\n;]*|\brm(dir)?(Sync)?\([^\n;]*recursive/g;
const RUNS =
  /\b(system|popen|Popen|shell_exec|(exec|execFile|spawn)Sync|(?<![§/]\.)exec|spawn|subprocess\.\w+)[( ]\s*(§\d+§|[[\],\s])+/g;

const QUERIES = /\.(execute\w*|exec|query|raw|\$executeRaw\w*)\((text\()?§\d+§/g;

const WHOLE_ENVIRONMENT =
  /(?<!(keys|len|list|sorted)\(|\bin )(process\.env|os\.environ|Deno\.env\.toObject|\$_ENV|\bENV|getenv(?=\(\)))\b(?!\??\.(?!items|values|copy|to_h|inspect)|\s*[[{])/;
const EACH_VARIABLE =
  /environ\.items\(\)|entries\(process\.env\)|ENV\.each\b|(ENVIRON|environ|process\.env)\[[a-z]\w*\](?! ?=)/;
const ONE_VARIABLE =
  /(.{0,20}?)(?:env\.(?!get\b)(\w+)|(?:env|environ|(?:env|environ|ENV)\.(?:get|fetch)|getenv|ENV|ENVIRON)[[(]§(\d+)§[^\])]*[\])])(?=(.{0,8}))/g;
const ASSIGNED_FROM_ENVIRONMENT = /\b(\w+) ?= ?((?:os\.(?:environ|getenv)|process\.env)[^\n;]*)/g;

const isOnlyTested = (before = "", after = ""): boolean =>
  /(!|typeof |\b(bool|len|Boolean)\()[\w.]*$/.test(before) ||
  /^\s*(\??\.(length|starts[wW])|\[:\d\]|\?(?![?.])|[!=]=|is |else )/.test(after);

function printsEnvironment(code: string, printed: string, strings: string[]): boolean {
  // One step of following: `key = os.environ["KEY"]`, then `print(key)`.
  const assigned = new Map([...code.matchAll(ASSIGNED_FROM_ENVIRONMENT)].map(([, name, value]) => [name, value]));
  for (const name of /\{([\w, ]+)\} ?= ?process\.env/.exec(code)?.[1]?.match(/\w+/g) ?? [])
    assigned.set(name, `process.env.${name}`);
  const shown = printed.replace(/(?<![.§\w])\w+/g, (name) => assigned.get(name) ?? name);
  return (
    (printed !== "" && EACH_VARIABLE.test(code)) ||
    WHOLE_ENVIRONMENT.test(shown) ||
    [...shown.matchAll(ONE_VARIABLE)].some(
      ([, before, name, key, after]) =>
        isSecretName(name ?? strings[Number(key)] ?? "") && !isOnlyTested(before, after),
    )
  );
}

interface CodeActions {
  printsEnvironment: boolean;
  /** Files that it reads, if it also prints. */
  shows: string[];
  /** Every string, if it writes or removes any file. */
  touches: string[];
  /** Trees that it removes. */
  removes: string[];
  wipesData: boolean;
  /** Commands that it hands to the system. */
  scripts: string[];
}

export function readCode(source: string, printsResult: boolean): CodeActions {
  const strings: string[] = [];
  const code = setAside(source, strings);
  const argumentsOf = (calls: RegExp): string[][] =>
    (code.match(calls) ?? []).map((call) => [...call.matchAll(/§(\d+)§/g)].map(([, at]) => strings[Number(at)] ?? ""));
  const printed = printsResult ? code : (code.match(PRINTS) ?? []).join("\n");
  const opened = argumentsOf(READS).filter(([, mode = "r"]) => !/^[wax]b?$/.test(mode));
  const quoted = (text: string): string => `'${text.replaceAll("'", "")}'`;
  return {
    printsEnvironment: printsEnvironment(code, printed, strings),
    shows: [...(printed ? opened.flat() : []), ...(/dotenv_values|\)\.config\(\)/.test(printed) ? [".env"] : [])],
    touches: WRITES.test(code.replace(PRINTS, "")) ? strings : [],
    removes: argumentsOf(REMOVES_TREE).map((paths) => (paths.length === 1 ? (paths[0] as string) : UNKNOWN)),
    wipesData: !strings.includes(":memory:") && argumentsOf(QUERIES).flat().some(wipes),
    scripts: argumentsOf(RUNS).map((words) => (words.length > 1 ? words.map(quoted) : words).join(" ")),
  };
}

const DATABASE_CLIENT = /^(psql|mysql|mariadb|sqlite3?|duckdb|mongosh|mongo|clickhouse-client|cqlsh|sqlcmd)$/;
const WIPES =
  /\b(drop\s+(database|schema|table|keyspace|owned|column)|truncate\s+["\w]|delete\s+from\b(?![^;]*\bwhere\b)|update\s+\S+\s+set\b(?![^;]*\bwhere\b))|\.(dropDatabase|drop)\(|\.(deleteMany|remove)\(\s*(\{\s*\})?\s*\)/i;

const wipes = (query: string): boolean => WIPES.test(query.replace(/'[^']*'|--\s.*/g, "''"));

export function wipesData(call: Call, stdin: string): boolean {
  if (!DATABASE_CLIENT.test(call.name) || call.args.includes(":memory:")) return false;
  return [...call.args, stdin].some(wipes);
}
