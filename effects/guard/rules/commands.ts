import { type Call, flag, lookUpIn, unless, word } from "./call.ts";
import { carries, isUncertain } from "./marks.ts";
import type { RuleId } from "./policy.ts";

const NODE = "npm|pnpm|yarn|bun";
const DOCKER = "docker|podman";
const DEVICE = /^(of=)?\/dev\/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|mapper\/|md\d)/;

export const isDevice = (path: string): boolean => DEVICE.test(path);

const forces = (call: Call): boolean =>
  call.has("-f", "--force", "--force-with-lease", "--mirror") || call.operands.some((ref) => ref.startsWith("+"));

/** `git checkout` takes a branch or paths; a second operand, a `--` or the look of a file name means paths. */
function checksOutPaths(call: Call): boolean {
  if (call.has("-b", "-B", "--orphan", "--ours", "--theirs")) return false;
  const [, first = "", second] = call.operands;
  return (
    second !== undefined ||
    call.args.slice(0, -1).includes("--") ||
    /^\.|[/*]$|\.([a-z]{2,5}|[ch])$|(^|\/)([A-Z]\w+file|README|LICENSE)$/.test(first)
  );
}

/** Forcing a branch elsewhere leaves its unpushed commits behind. For a scratch branch that is the purpose. */
const movesTrunk = (call: Call): boolean =>
  / (-q?[fBC]|--force(-create)?) (main|master|trunk|develop) /.test(call.from(0).join(" "));

const signals = (call: Call): boolean => !call.args.includes("-0") && !call.has("--list") && call.args[0] !== "-l";
const kills = (origin: "port-owner" | "matched-process") => (call: Call) =>
  signals(call) && call.args.some((pid) => carries(pid, origin));

const opensToAll = ({ operands: [mode = ""] }: Call): boolean =>
  /^[0-7]{0,2}[0-7]{2}[2367]$|(^|,)[ug]*[ao][ugo]*[+=][rxXst]*w|^\+rwx$/.test(mode);

const setsVersion = (call: Call): boolean =>
  call.operands.length > 1 || call.has("--major", "--minor", "--patch", "--new-version", "--prerelease");

/** What a command does, whatever becomes of its output. Deletes that depend on a path are in files.ts. */
const rulesOf = lookUpIn<RuleId>([
  ["force-push", "git push", forces],
  ["hard-reset", "git reset", flag("--hard")],
  ["forced-clean", "git clean", (call) => call.has("-f", "--force") || call.mentions(/requireForce=false/i)],
  ["push", "git push"],
  ["push", "git subtree|lfs push"],
  ["push", "jj git push"],
  ["push", "hg|sl|gt push|submit"],
  ["push", "svn commit|ci"],
  ["git-discard", "hg|sl|svn revert|purge"],
  ["git-discard", "git checkout", checksOutPaths],
  ["git-discard", "git checkout|switch|checkout-index", flag("-f", "--force", "--discard-changes")],
  ["git-discard", "git restore", (call) => !call.has("-S", "--staged") || call.has("-W", "--worktree")],
  ["git-discard", "git rm", (call) => call.has("-f", "--force") && !call.has("--cached")],
  ["git-discard", "git worktree|submodule remove|deinit", flag("-f", "--force")],
  ["git-discard", "git read-tree", (call) => call.has("--reset") && call.has("-u")],
  ["git-drop", "git stash drop|clear"],
  ["git-drop", "git branch", (call) => call.has("-D") || (call.has("-d", "--delete") && call.has("-f", "--force"))],
  ["git-drop", "git branch|checkout|switch", movesTrunk],
  ["git-drop", "git reflog expire|delete"],
  ["git-drop", "git gc", word(/^--prune=(now|all)$/)],
  ["git-drop", "git update-ref", flag("-d")],
  ["git-drop", "git filter-branch|filter-repo|prune", unless("--analyze")],
  ["git-drop", "git-filter-repo|bfg"],

  ["kill-by-port", "kill|taskkill", kills("port-owner")],
  ["kill-by-port", "fuser", flag("-k", "--kill")],
  ["kill-by-port", "kill-port|killport|freeport"],
  ["kill-by-port", "fkill", word(/^:\d/)],
  ["kill-by-name", "kill", kills("matched-process")],
  ["kill-by-name", "kill", ({ args }) => args.length > 1 && args.at(-1) === "-1"],
  ["kill-by-name", "pkill|killall|fkill", (call) => signals(call) && !call.mentions(/^(-P\d*|-F|--parent|--pidfile)$/)],
  ["kill-by-name", "taskkill", word(/^\/+im$/i)],
  ["kill-by-name", "tmux kill-server"],

  ["secret-store", "fnox|psst get"],
  ["secret-store", "op read"],

  ["in-place-edit", "sed", flag("-i", "-I", "--in-place")],
  ["in-place-edit", "perl|ruby", word(/^-[\dpnlaw]*i/)],
  ["in-place-edit", "sd", (call) => call.operands.length > 2 && !call.has("-p", "--preview")],
  ["in-place-edit", "awk", (call) => call.values("-i").includes("inplace")],

  ["privilege", "sudo|sudoedit|doas|su|pkexec|runuser|run0"],
  ["permissions", "chmod", opensToAll],
  ["permissions", "chmod", word(/^0?[46][0-7]{3}$|^[ua]*\+[rwx]*s$/)],
  ["permissions", "mkdir|install", (call) => call.values("-m", "--mode").some((mode) => mode.endsWith("777"))],
  ["permissions", "chown", ({ operands }) => operands[0] === "777"],

  ["publish", "gh|glab pr|mr create|new|merge|close"],
  ["publish", "gh|glab release|repo|gist create|new|upload|delete|archive|rename"],
  ["publish", "gh repo edit", flag("--visibility")],
  ["publish", "gh issue|secret delete"],
  ["publish", "gh api", (call) => call.values("-X", "--method").some((method) => /^(delete|put)$/i.test(method))],
  ["publish", "kata", flag("--done")],
  ["publish", `${NODE}|lerna version`, setsVersion],
  ["publish", `${NODE}|lerna|changeset|cargo|poetry|uv|flit|hatch|pdm|vsce|deno|jsr publish|unpublish|deprecate|yank`],
  ["publish", "yarn npm publish"],
  ["publish", "npm dist-tag add|rm"],
  ["publish", `twine|gem|helm|${DOCKER} upload|push|yank`],
  ["publish", `${DOCKER} build|buildx`, flag("--push")],
  ["publish", `${DOCKER} image|compose push`],
  ["publish", "dotnet nuget push"],
  ["publish", "mvn|mvnw|gradle|gradlew", word(/^(deploy|publish)$/)],
  ["publish", "semantic-release|release-it|np"],
  ["publish", "hub pull-request|merge"],
  ["publish", "goreleaser|cargo release", unless("--snapshot")],
  ["publish", "dart|flutter|mix|pod|mkdocs|eas", word(/^(publish|hex\.publish|push|gh-deploy|submit)$/)],
  ["publish", "gh-pages"],

  ["infrastructure", `${DOCKER} system|volume|container|image|network|builder|buildx prune|reset`],
  ["infrastructure", `${DOCKER} volume rm|remove`],
  ["infrastructure", `${DOCKER} rm|rmi|kill|stop`, ({ args }) => args.some((id) => carries(id, "listing"))],
  [
    "infrastructure",
    `${DOCKER} compose`,
    (call) => call.operands.includes("down") && call.mentions(/^(-v|--volumes)$/),
  ],
  ["infrastructure", "docker-compose down", word(/^(-v|--volumes)$/)],
  ["infrastructure", "terraform|tofu destroy|apply|force-unlock"],
  ["infrastructure", "terragrunt|cdktf", word(/^(destroy|apply|deploy)$/)],
  ["infrastructure", "terraform|tofu state|workspace rm|delete"],
  ["infrastructure", "pulumi|cdk|serverless|sls|sam destroy|up|deploy|remove|delete"],
  ["infrastructure", "vagrant destroy"],
  ["infrastructure", "kubectl|oc delete|drain"],
  ["infrastructure", "kubectl|oc replace", flag("--force")],
  ["infrastructure", "kubectl|oc scale", (call) => call.values("--replicas").includes("0")],
  ["infrastructure", "helm uninstall|delete|rollback"],
  [
    "infrastructure",
    "aws",
    ({ operands: [, verb = ""] }) => /^(rm|rb|(delete|batch-delete|terminate|purge|deregister|stop)-.*)$/.test(verb),
  ],
  ["infrastructure", "aws s3 sync", flag("--delete")],
  [
    "infrastructure",
    "gcloud|gsutil|az|doctl|fly|flyctl|heroku|vercel|wrangler|eksctl|kind|minikube|k3d|colima|multipass|virsh|netlify|firebase|railway|supabase|hcloud|argocd|flux|nomad|vault|bq|mc|s3cmd|sst|turso|neonctl",
    word(/^(\w+:)?(delete|destroy|rm|rb|del|remove|purge|undefine)$/),
  ],
  ["infrastructure", "fly|flyctl|firebase|wrangler deploy"],
  ["infrastructure", "vercel|netlify", flag("--prod")],
  ["infrastructure", "rclone purge|delete|sync"],

  ["database", "dropdb|dropuser"],
  [
    "database",
    "mysqladmin|dotnet|dbmate|sqlx|diesel|goose|migrate|flyway|liquibase|drizzle-kit",
    word(/^(drop|reset|drop-?[aA]ll)$/),
  ],
  ["database", "flyway clean"],
  ["database", "redis-cli|valkey-cli del|unlink|DEL|UNLINK", ({ args }) => args.some(isUncertain)],
  ["database", "redis-cli|valkey-cli", word(/^flush(all|db)$/i)],
  ["database", "prisma|supabase migrate|db reset"],
  ["database", "prisma db push", flag("--force-reset", "--accept-data-loss")],
  [
    "database",
    "rails|rake|php|artisan|heroku|mix|sequelize|sequelize-cli|typeorm|console",
    word(
      /^((db|pg|schema|ecto|doctrine:database|doctrine:schema)[:.](drop|reset|wipe|purge)|migrate:(fresh|reset|refresh))/,
    ),
  ],
  [
    "database",
    "python|manage.py|django-admin",
    (call) => /manage\.py|django-admin/.test(call.argv.join()) && call.mentions(/^(flush|reset_db)$/),
  ],
  ["database", "knex migrate:rollback", flag("--all")],
  ["database", "alembic downgrade base"],
  ["database", "pg_restore|mongorestore", flag("--clean", "--drop")],

  ["disk", "dd", (call) => call.args.some((operand) => operand.startsWith("of=") && isDevice(operand))],
  [
    "disk",
    "mkfs|mke2fs|mkswap|wipefs|blkdiscard",
    ({ args }) => args.some((arg) => arg.startsWith("/dev/") || isUncertain(arg)),
  ],
  ["disk", "fdisk|sfdisk|sgdisk|parted", (call) => call.mentions(DEVICE) && !call.mentions(/^(-l|--list|-p|print)$/)],
  ["disk", "shred", word(DEVICE)],
  ["disk", "diskutil", word(/^(erase|zero|partition|secureErase)/i)],

  ["system", "shutdown|reboot|poweroff|halt"],
  ["system", "systemctl disable|mask|reboot|poweroff"],
  ["system", "systemctl stop", unless("--user")],
  ["system", "service|rc-service|launchctl", word(/^(stop|unload|bootout)$/)],
  ["system", "crontab", unless("-l", "-T", "-V")], // Installing a table replaces every job in the old one.
  ["system", "iptables|ip6tables", flag("-F", "--flush")],
  ["system", "ufw disable|reset"],
  ["system", "userdel|deluser"],
  ["powershell", "pwsh|powershell|cmd", ({ args }) => args.length > 0],
]);

export function isDryRun(call: Call): boolean {
  return (
    call.values("--dry-run", "--dryrun").some((value) => value !== "none" && value !== "false") ||
    (call.has("-n") && (call.name === "git" || call.name === "rsync"))
  );
}

export function commandRules(call: Call): RuleId[] {
  const rules = rulesOf(call);
  if (rules.length === 0 || !isDryRun(call)) return rules;
  // A rehearsed force-push is one slip from the real thing, so the user still hears of it.
  return rules.includes("force-push") ? ["push"] : [];
}
