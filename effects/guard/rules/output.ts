import { byName, type Call, flag, lookUpIn, unless, word } from "./call.ts";
import { carries, mark, marksOf, replaceSecrets, secretsIn, UNKNOWN } from "./marks.ts";
import { isSecretName } from "./paths.ts";

const STORE = mark("secret-store");
const ENVIRONMENT = mark("environment");
const MAYBE = mark("possible-secret");
const PORT = mark("port-owner");
const PROCESS = mark("matched-process");

const bare = (call: Call): boolean => call.operands.length === 0;
const namesSecret = (call: Call): boolean => call.operands.some(isSecretName);
/** Compose fills in the values from `.env`. */
const printsResolved = unless("-q", "--quiet", "--services", "--volumes", "--images", "--profiles", "--no-interpolate");

/** Programs whose output matters: a secret if it is shown, a process id if it is killed, a download if it is run. */
const sourcesOf = lookUpIn<string>([
  [ENVIRONMENT, "env", (call) => !call.has("-i", "-S")],
  [ENVIRONMENT, "printenv", (call) => bare(call) || namesSecret(call)],
  [ENVIRONMENT, "set", ({ args }) => args.length === 0],
  [
    ENVIRONMENT,
    "export|declare|typeset",
    (call) => !call.has("-f", "-F") && (bare(call) || (call.has("-p") && namesSecret(call))),
  ],
  [ENVIRONMENT, "jq", (call) => call.has("-n") && call.mentions(/^(env|\$ENV)$/)],
  [ENVIRONMENT, "npm|pnpm|yarn run env"],
  [ENVIRONMENT, "systemctl|tmux|launchctl show-environment|export"],
  [ENVIRONMENT, "ps", ({ args }) => /^[auxw]*e[auxw]*$/.test(args[0] ?? "")],

  [STORE, "gh|glab auth token"],
  [STORE, "gh|glab auth status", flag("-t", "--show-token")],
  [STORE, "git credential fill"],
  [STORE, "fnox|psst|infisical export"],
  [STORE, "op item get", flag("--reveal", "--fields", "--field", "--format", "--otp")],
  [STORE, "op document get"],
  [STORE, "op inject", unless("-o", "--out-file")],
  [STORE, "pass|gopass", ({ operands: [first = ""] }) => first === "show" || first.includes("/")],
  [STORE, "bw|keyring|dotenvx get"],
  [STORE, "secret-tool lookup"],
  [STORE, "gpg|gpg2", flag("--export-secret-keys", "--export-secret-key", "--export-secret-subkeys")],
  [STORE, "terraform|tofu state pull"],
  [STORE, "pulumi", flag("--show-secrets")],
  [STORE, "fly|flyctl auth token"],
  [STORE, "railway variables", unless("--set")],
  [STORE, "security find-generic-password|find-internet-password", flag("-w", "-g")],
  [STORE, "vault read"],
  [STORE, "vault kv get"],
  [STORE, "doppler|infisical secrets", (call) => !call.mentions(/^(set|upload|delete|--only-names)$/)],
  [STORE, "sops|ansible-vault", (call) => call.has("-d", "--decrypt") || call.mentions(/^(decrypt|view)$/)],
  [STORE, "aws secretsmanager get-secret-value"],
  [STORE, "aws ssm", flag("--with-decryption")],
  [STORE, "aws configure get", word(/secret|token/)],
  [STORE, "aws configure|ecr|sts export-credentials|get-login-password|get-session-token|assume-role"],
  [STORE, "gcloud", word(/^(print-(access|identity)-token|access)$/)],
  [STORE, "az", (call) => /keyvault secret show|get-access-token|keys list/.test(call.operands.join(" "))],
  [STORE, "heroku auth:token|config|config:get"],
  [STORE, "npm|pnpm|yarn config get", word(/_auth|token/i)],
  [STORE, "rails credentials:show"],
  [
    STORE,
    "kubectl|oc get",
    (call) =>
      call.mentions(/^secrets?(\/|$)/) && call.values("-o", "--output").some((format) => !/^(name|wide)$/.test(format)),
  ],
  [STORE, "kubectl|oc config view", flag("--raw")],
  [MAYBE, "gpg|gpg2|age", flag("-d", "--decrypt")],
  [MAYBE, "docker|podman compose config", printsResolved],
  [MAYBE, "docker-compose config", printsResolved],
  [MAYBE, "docker|podman inspect", word(/\.Env\b/)],

  [PORT, "lsof", flag("-i")],
  [PORT, "ss|netstat|sockstat|fuser"],
  [PROCESS, "lsof|pidof"],
  [PROCESS, "pgrep|ps", unless("-P", "-p", "--ppid", "--pid")],
  [mark("download"), "curl|wget|http|xh"],
  [mark("download"), "base64", flag("-d", "-D", "--decode")],
  [mark("listing"), "ls|fd|fdfind"],
  [mark("listing"), "git ls-files"],
  [mark("listing"), "grep|rg", flag("-l", "-L", "--files", "--files-with-matches")],
  [mark("listing"), "docker|podman ps|images", unless("-f", "--filter")],
]);

const GREP = "grep|egrep|fgrep|zgrep|rg|ag|ack";

/** Programs that print their files, or else their input, and how many operands come before the files. */
const FILTERS = byName({
  "cat|bat|batcat|less|more|head|tail|tac|nl|sort|uniq|cut|column|fold|fmt|paste|pr|rev|expand|strings|xxd|od|hexdump|base64|base32|diff|sdiff|comm|join|zcat|iconv|envsubst|json.tool|vi|vim|view|nano": 0,
  [`${GREP}|sed|awk|jq|yq`]: 1,
  "tr|tee|sponge": Number.POSITIVE_INFINITY,
});
const SEARCHERS = new Set(GREP.split("|"));

export const isFilter = (call: Call): boolean => FILTERS.has(call.name);

const programOf = (call: Call): string[] =>
  call.has("-e", "--regexp", "--expression")
    ? call.values("-e", "--regexp", "--expression")
    : call.operands.slice(0, 1);

/** A pattern such as `^[A-Z_]+=`, which cannot match past the `=`. */
const matchesOnlyNames = (pattern: string): boolean =>
  /^(\[\^#?=#?\]|\[[\w-]+\]|[\w*+|()^\\])+=?$/.test(pattern) && !/\\[SK]/.test(pattern);

/** A script such as `s/=.+/=hidden/`. */
const blanksValues = (script: string): boolean =>
  /(^|;\s*)s(.)(\^?\\?\([^=]*(=[^=.]*)?\\?\))?=?(?<==.*)\.[*+]\$?\2[^&]*$/.test(script);

const printsOnlyFirstField = (program: string): boolean =>
  program.includes("print") && !/\$([02-9]|NF)|print\s*[;}]/.test(program.replace(/length\(\$\d\)/g, ""));

/** Filters that let names, counts or a yes or no through, but no values: in any text, or only in assignments. */
const hidesValues = lookUpIn<"anywhere" | "after =">([
  ["anywhere", GREP, flag("-q", "-c", "-l", "-L", "--quiet", "--count", "--files-with-matches", "--files")],
  ["after =", GREP, (call) => call.has("-o") && programOf(call).every(matchesOnlyNames)],
  ["after =", "cut", (call) => call.values("-d")[0] === "=" && call.values("-f")[0] === "1"],
  ["after =", "awk", (call) => call.values("-F")[0] === "=" && programOf(call).some(printsOnlyFirstField)],
  ["after =", "sed", (call) => programOf(call).some(blanksValues)],
  ["anywhere", "sed", flag("-i", "--in-place")],
  ["anywhere", "jq|yq", word(/^(.*\|\s*)?(keys(_unsorted)?(\[\])?|length|type|empty|has\(.*\))$/)],
  ["anywhere", "diff", flag("-q", "--brief")],
]);

function filesOf(call: Call, skip: number): string[] {
  if (skip === 1 && call.has("-e", "-f", "--regexp", "--expression", "--file") && call.name !== "jq")
    return call.operands;
  return call.operands.slice(skip + 2 * call.values("--arg", "--argjson").length);
}

/** `git show HEAD:.env`, `git diff .env` and their kin print the files they name. */
function gitFiles(call: Call): string[] {
  const [verb = "", ...rest] = call.operands;
  const prints = /^(show|diff|blame|cat-file|grep)$/.test(verb) || (verb === "log" && call.has("-p", "--patch"));
  if (!prints || call.has("--stat", "--name-only", "--name-status", "--quiet", "-l")) return [];
  return rest
    .slice(verb === "grep" ? 1 : 0)
    .flatMap((path) => (/^:[!^(]/.test(path) ? [] : [path.replace(/^[^:]*:/, "")]));
}

function searchMarks(call: Call, files: string[], read: (path: string) => string): string {
  const wanted = call.values("--include", "-g", "--glob").filter((glob) => glob[0] !== "!");
  const walks = call.name.endsWith("grep") ? call.has("-r", "-R", "--recursive") : true;
  // Without file names in the output there is no telling afterwards which lines came from a secret file.
  const nameless =
    call.name === "rg"
      ? call.has("-I", "--no-filename", "--heading", "--json") && call.has("-u", "-.", "--hidden")
      : call.has("-h", "--no-filename");
  const blind = nameless && walks && wanted.length === 0 && (files.length === 0 || files.includes("."));
  const asksForSecret =
    blind && programOf(call).some((pattern) => /secret|token|passw|api_?key/i.test(pattern) || isSecretName(pattern));
  return (walks || files.length > 1 ? mark("search") : "") + (asksForSecret ? MAYBE : "") + wanted.map(read).join("");
}

/** What a program prints, as far as that can be known. `read` gives the same for a file. */
export function outputOf(call: Call, stdin: string, read: (path: string) => string): string {
  const { name, args, operands } = call;
  if (name === "echo") return `${args.filter((text, at) => at > 0 || !/^-[neE]+$/.test(text)).join(" ")}\n`;
  if (name === "printf")
    return args
      .slice(args[0]?.includes("%") ? 1 : 0)
      .join("\n")
      .replaceAll("\\n", "\n");
  if (name === "which" || name === "command") return `${operands[0]}\n`;
  if (call.keys[1] === "git grep") return marksOf(gitFiles(call).map(read).join("") + mark("search"));
  if (name === "git" && gitFiles(call).length > 0) return marksOf(gitFiles(call).map(read).join(""));
  if (name === "dd")
    return args.some((arg) => arg.startsWith("of="))
      ? ""
      : marksOf(args.map((arg) => read(arg.replace("if=", ""))).join(""));

  const sources = sourcesOf(call).join("");
  if (name === "curl") {
    const sent = [...call.values("-T", "--upload-file"), ...args.flatMap((arg) => /(?:^|=)@(.+)/.exec(arg)?.[1] ?? [])];
    return sources + marksOf(sent.map(read).join(""));
  }
  // The names go on to whatever opens them, as in `cat $(ls .env*)`.
  if (name === "ls") return [sources, ...operands.filter((path) => secretsIn(read(path)).length > 0)].join("\n");
  const skip = FILTERS.get(name);
  if (skip === undefined) return sources || UNKNOWN;

  const files = filesOf(call, skip);
  const input = files.length === 0 ? stdin : files.map((file) => (file === "-" ? stdin : read(file))).join("\n");
  if (name === "cat" || name === "tee" || (/^(head|tail|sort|uniq)$/.test(name) && carries(input, "listing")))
    return input;
  if (hidesValues(call).some((where) => where === "anywhere" || !carries(input, "freeform")))
    return sources + replaceSecrets(marksOf(input), UNKNOWN);
  return (
    sources +
    marksOf(input) +
    (name === "sed" ? mark("sed") : SEARCHERS.has(name) ? searchMarks(call, files, read) : "")
  );
}
