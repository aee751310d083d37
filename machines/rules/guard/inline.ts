import { byName, type Call } from "./call.ts";
import { isSecretName } from "./paths.ts";
import type { RuleId } from "./policy.ts";

// A plain look into inline code. Strings and comments are set aside first, so that code which only mentions
// a command is not taken for code that runs it.

const CODE_OPTIONS = byName({
  python: ["-c"],
  "node|bun|tsx|deno": ["-e", "-p", "--eval", "--print"],
  "ruby|perl": ["-e", "-E"],
  php: ["-r"],
});

/** The code an interpreter is given on its command line or standard input; undefined if it runs a file. */
export function inlineCode(call: Call, stdin: string): string | undefined {
  const options = CODE_OPTIONS.get(call.name);
  if (!options) return undefined;
  if (call.args[0] === "eval" || call.args[0] === "-pe") return call.args.at(-1);
  if (call.has(...options)) return call.values(...options).join("\n");
  return (call.operands[0] ?? "-") === "-" && !call.has("-m") ? stdin : undefined;
}

const STRING_OR_COMMENT = /("""|'''|`)((?:\\.|[^\\])*?)\1|(["'])((?:\\.|[^\\\n])*?)\3|(?<=^|\s)(?:#|\/\/)[^\n]*/gs;
const PRINTS = /\b(p?print\w*|puts|pp?|echo|say|console\.\w+|stdout\.write|var_dump)\b[^\n;]*/g;
const WHOLE_ENVIRONMENT =
  /(?<!(keys|len|list|sorted)\(|\bin )(process\.env|os\.environ|Deno\.env\.toObject|\$_ENV|\bENV)\b(?!\??\.(?!items|values|copy|to_h|inspect)|\s*[[{])/;
const ONE_VARIABLE =
  /(?<!!|(bool|len|Boolean)\((os|process)\.)(?<!!process\.)(?:env\.(\w+)|(?:env|environ|environ\.get|getenv|ENV)[[(]§(\d+)§[^\])]*[\])])(?!\s*(\?\.|\.)length|\s*(\?(?!\?)|[!=]=|is |if )|\w)/g;

export interface CodeActions {
  rules: RuleId[];
  printsEnvironment: boolean;
  /** Files that it reads, if it also prints. */
  shows: string[];
  /** Every string, if it writes or removes any file. */
  touches: string[];
  removes: string[];
  scripts: string[];
}

export function readCode(source: string, printsResult: boolean): CodeActions {
  const strings: string[] = [];
  const code = source.replace(STRING_OR_COMMENT, (_all, _long, long?: string, _short?: string, short?: string) => {
    const text = long ?? short;
    return text === undefined ? "" : `§${strings.push(text) - 1}§`;
  });
  const stringsIn = (text: string): string[] =>
    [...text.matchAll(/§(\d+)§/g)].map(([, at]) => strings[Number(at)] ?? "");
  const argumentsOf = (calls: RegExp): string[][] => (code.match(calls) ?? []).map(stringsIn);

  const printed = printsResult ? code : (code.match(PRINTS) ?? []).join("\n");
  const printsVariable = [...printed.matchAll(ONE_VARIABLE)].some((found) =>
    isSecretName(found[3] ?? strings[Number(found[4])] ?? ""),
  );
  const loopsOverEnvironment = printed !== "" && /environ\.items\(\)|entries\(process\.env\)|ENV\.each\b/.test(code);
  const trees = argumentsOf(
    /\b(rmtree|rm_rf?|remove_tree|removeSync|rimraf(\.sync)?)\b[( ][^\n;]*|\brm(dir)?(Sync)?\([^\n;]*recursive/g,
  );
  const writes = /\b(write\w*|append\w*|dump|unlink\w*|remove|rename\w*|copy\w*|rm\w*)\(/.test(
    code.replace(PRINTS, ""),
  );
  return {
    rules: trees.length > 0 ? ["recursive-delete"] : [],
    printsEnvironment: printsVariable || loopsOverEnvironment || WHOLE_ENVIRONMENT.test(printed),
    shows: [
      ...(printed
        ? argumentsOf(/\b(open|read\w*|Path|file_get_contents)\([^\n;]*?§(?!, ?§\d+§\)\.write)\s*[,)]/g).flat()
        : []),
      ...(/dotenv_values|config\(\)/.test(printed) ? [".env"] : []),
    ],
    touches: writes ? strings : [],
    removes: trees.flatMap((paths) => (paths.length === 1 ? paths : [])),
    scripts: argumentsOf(
      /\b(system|popen|Popen|shell_exec|(exec|execFile|spawn)Sync|(?<![§/]\.)exec|spawn|subprocess\.\w+)[( ]\s*(f?§\d+§|[[\],\s])+/g,
    ).map((words) => (words.length > 1 ? words.map((text) => `'${text.replaceAll("'", "")}'`) : words).join(" ")),
  };
}

const DATABASE_CLIENT = /^(psql|mysql|mariadb|sqlite3?|duckdb|mongosh|mongo|clickhouse-client|cqlsh|sqlcmd)$/;
const WIPES =
  /\b(drop\s+(database|schema|table|keyspace|owned|column)|truncate\s+["\w]|delete\s+from\b(?![^;]*\bwhere\b)|update\s+\S+\s+set\b(?![^;]*\bwhere\b))|\.(dropDatabase|drop)\(|\.(deleteMany|remove)\(\s*(\{\s*\})?\s*\)/i;

export function wipesData(call: Call, stdin: string): boolean {
  if (!DATABASE_CLIENT.test(call.name) || call.args.includes(":memory:")) return false;
  return [...call.args, stdin].some((sql) => WIPES.test(sql.replace(/'[^']*'|--\s.*/g, "''")));
}
