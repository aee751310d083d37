import { byName, type Call } from "./call.ts";

/** What a wrapper runs: words that it executes, or text that it hands to a shell. */
export interface Wrapped {
  argv?: string[];
  scripts?: string[];
  /** On another machine or in a container. */
  remote?: boolean;
}

type Peel = (call: Call, depth: number) => Wrapped | undefined;

const afterDashes = ({ argv }: Call): string[] | undefined =>
  argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : undefined;

/** The command starts after the wrapper's subcommands and `skip` more operands. */
const runs =
  (skip = 0, remote = false): Peel =>
  (call, depth) => ({ argv: call.from(depth + skip), remote });

const runsInShell =
  (skip = 0, remote = false): Peel =>
  (call, depth) => ({ scripts: [call.from(depth + skip).join(" ")], remote });

const runsOption =
  (...options: string[]): Peel =>
  (call) => ({ scripts: call.values(...options) });

const afterAssignments: Peel = (call) => ({
  argv: call.from(call.operands.findIndex((operand) => !/^(\w+=|-$)/.test(operand))),
  scripts: call.name === "env" && call.args[0]?.startsWith("-S") ? call.values("-S") : [],
});

const WRAPPERS = byName<Peel>({
  "env|sudo|cross-env": afterAssignments,
  "doas|pkexec|run0|exec|builtin|nohup|setsid|nice|ionice|time|stdbuf|unbuffer|caffeinate|busybox|sshpass|xvfb-run|corepack|shx|fakeroot|chronic|strace|proxychains|wsl|winpty":
    runs(),
  command: (call) => (/^-[vV]$/.test(call.args[0] ?? "") ? undefined : { argv: call.from(0) }),
  "timeout|chroot|taskset|faketime|gosu": runs(1),
  flock: (call) => (call.args[1] === "-c" ? { scripts: call.values("-c") } : { argv: call.from(1) }),
  "npx|bunx|pnpx|uvx": (call) => (call.operands.length > 0 ? { argv: call.from(0) } : { scripts: call.values("-c") }),
  "npm|pnpm|yarn|bun|bundle|lerna|asdf|rbenv|pyenv exec|dlx|x": runs(),
  "pnpm|yarn|bun rimraf|prisma|kill-port|changeset|lerna|wrangler|vercel": runs(-1),
  "yarn workspace": (call) => ({ argv: ["yarn", ...call.from(2)] }),
  "yarn workspaces foreach": (call) => ({ argv: ["yarn", ...call.from(2)] }),
  "uv|poetry|pipenv|pipx|pdm|conda|hatch|pixi|devbox|volta|railway run": runs(),
  python: (call) => (call.args[0] === "-m" ? { argv: call.args.slice(1) } : undefined),
  "fnox|op|doppler|infisical|dotenvx|mise|aws-vault exec|run": (call, depth) => ({
    argv: afterDashes(call) ?? call.from(depth),
  }),
  "dotenv|psst": (call) => (afterDashes(call) ? { argv: afterDashes(call) } : undefined),
  "direnv exec": runs(1),
  "git bisect run": runs(),
  "git submodule foreach": runsInShell(),
  "git rebase": runsOption("-x", "--exec"),
  "su|runuser|script": runsOption("-c", "--command"),
  "nix-shell|vagrant": runsOption("--run", "--command", "-c"),
  watch: runsInShell(),
  concurrently: (call) => ({ scripts: call.operands }),
  "tmux new|new-session|new-window|send-keys": (call) => ({
    scripts: call.operands.filter((text) => text.includes(" ")),
  }),
  ssh: runsInShell(1, true),
  "docker|podman|docker-compose exec|run": runs(1, true),
  "docker|podman compose|container exec|run": runs(1, true),
  "kubectl|oc exec": (call) => ({ argv: afterDashes(call) ?? call.from(2), remote: true }),
  "heroku run": runs(0, true),
});

export function peel(call: Call): Wrapped | undefined {
  for (const [depth, key] of call.keys.entries()) {
    const wrapper = WRAPPERS.get(key);
    if (wrapper) return wrapper(call, depth);
  }
}
