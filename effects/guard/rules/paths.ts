import { mark, type Secret } from "./marks.ts";

/** Absolute paths, as `resolvePath` spells them. */
export interface Place {
  cwd: string;
  home: string;
  agentDir: string;
}

/** Absolute and without `.` or `..`. A Windows drive is spelled as Git Bash does: `/c/Users`. */
export function resolvePath(cwd: string, path: string): string {
  const posix = path[1] === ":" ? `/${path[0]?.toLowerCase()}${path.slice(2).replaceAll("\\", "/")}` : path;
  const whole = posix.startsWith("/") ? posix : `${cwd}/${posix}`;
  if (!/\/\.{0,2}(\/|$)/.test(whole)) return whole;
  const names: string[] = [];
  for (const name of whole.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(`/(${patterns.map((p) => p.source).join("|")})$`, "i");

const NOT_SECRET = /[./_-](example|sample|template|tmpl|tpl|dist|defaults?|schema)(\b[^/]*)?$|\.(pub|md|[cm]?[jt]s)$/i;
const SECRET_FILE = anyOf(
  /\.env([.*_-][^/]*)?|\.dev\.vars|\.(en?)?\*/,
  /\.ssh(\/(?!known_hosts|config|authorized_keys|allowed_signers)[^/]+)?|id_(rsa|dsa|ecdsa|ed25519)/,
  /\.aws(\/(credentials|\*|sso\/cache\/.*))?|\.gnupg(\/private-keys.*)?/,
  /gcloud\/(\w*credentials\.\w+|access_tokens\.db)|\.azure\/\w*token\w*\.json/,
  /[._]netrc|\.git-credentials|\.pgpass|\.vault-token|gh\/hosts\.yml|\.(cargo|gem)\/credentials(\.toml)?/,
  /(\.pi\/agent|\.codex|opencode)\/auth\.json|\.credentials\.json/,
  /proc\/[^/]+\/environ|etc\/g?shadow/,
);
const POSSIBLE_SECRET_FILE = anyOf(
  /\.envrc(\.\w+)?|[^/]+\.env|\.npmrc|\.pypirc|\.my\.cnf|\.s3cfg|\.kube\/config|kubeconfig|\.docker\/config\.json/,
  /\.?secrets\.(ya?ml|json|toml|txt)|\.secrets|[^/]*(credentials|client_secret|service[-_]?account|adminsdk|sa-key)[^/]*\.json/,
  /[^/]*\.(key|p12|pfx|tfstate)|(?![^/]*(cert|chain|pub|\bca\b|csr))[^/]*\.pem|secrets?[^/]*\.tfvars|terraform\.tfvars/,
  /run\/secrets\/.+|\.(bash|zsh)_history/,
);

/** The rule that showing this file meets, judged by its name alone. */
export function secretRule(path: string, { agentDir }: Place): Secret | undefined {
  if (path === `${agentDir}/auth.json` || path === `${agentDir}/*` || path === `${agentDir}/*.json`)
    return "secret-file";
  const rule = SECRET_FILE.test(path) ? "secret-file" : POSSIBLE_SECRET_FILE.test(path) ? "possible-secret" : undefined;
  return rule && !NOT_SECRET.test(baseName(path)) ? rule : undefined;
}

/** Whether a secret file is made of `NAME=value` lines, so that its names can be shown without its values. */
export const holdsAssignments = (path: string): boolean =>
  /(\.env|\/\.(en?)?\*|\.dev\.vars|\.tfvars|\.npmrc|\.secrets$|\/environ|\.aws\/credentials)[^/]*$/i.test(path);

export function isSecretName(variable: string): boolean {
  return /(SECRET|TOKEN|PASSWORD|PASSWD|PASSPHRASE|APIKEY|_(KEY|KEY_BASE|PASS|PWD|PAT|DSN))(_\d+|_PROD)?$/.test(
    variable,
  )
    ? !/(^|_)(PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION|PROJECT|ISSUE|SSH)_/.test(variable)
    : /(DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|REDIS|WEBHOOK)_UR[LI]$|CONNECTION_STRING$/.test(variable);
}

const SYSTEM_FOLDER =
  /^(\/(bin|boot|dev|etc|lib\d*|mnt|opt|proc|root|sbin|srv|sys|usr(\/(bin|lib|local|share))?|var(\/lib)?|[a-z]|(home|Users)(\/[^/]+)?|Applications|Library|System|Volumes))?$/;
const EVERYTHING = new RegExp(`(/(\\*+|\\.\\*|\\.\\[[^/]*|${mark("listing")}))+$|/$`);

/** The root, a system folder, a home, a folder above the project, or everything in one of those. */
export function isBroad(path: string, { cwd, home }: Place): boolean {
  const folder = path.replace(EVERYTHING, "");
  return folder === home || cwd.startsWith(`${folder}/`) || SYSTEM_FOLDER.test(folder);
}

/** Our settings, hooks files and private state, and Pi's trusted folders: whoever writes these decides what runs unasked. */
export function isOwnSetting(path: string, { agentDir }: Place): boolean {
  return (
    /\/\.pi\/((statecraft|killeros)-hooks\.json|[^/]*\*(hooks)?(\.json)?)$/i.test(path) ||
    (path.startsWith(agentDir) &&
      /^\/((statecraft|killeros|trust)\.json|statecraft(\/.*)?|[^/]*\*(\.json)?)$/i.test(path.slice(agentDir.length)))
  );
}

export function holdsOwnSettings(folder: string, { agentDir }: Place): boolean {
  return folder === agentDir || baseName(folder) === ".pi";
}
