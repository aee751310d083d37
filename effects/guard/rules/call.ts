import { baseName } from "./paths.ts";

/** Spreads a table whose keys list alternatives: "npm|pnpm run" gives "npm run" and "pnpm run". */
function spell(pattern: string): string[] {
  return pattern
    .split(" ")
    .map((word) => word.split("|"))
    .reduce((heads, words) => heads.flatMap((head) => words.map((word) => `${head} ${word}`)));
}

export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(Object.entries(table).flatMap(([pattern, value]) => spell(pattern).map((name) => [name, value])));
}

const CONTAINER =
  "-e -u -w -v -p -H -f --env --env-file --user --workdir --volume --publish --name --network --entrypoint --platform --mount --context --file --project-name --profile";

/** The options that take the next word as their value, so that it is taken for neither a flag nor an operand. */
const VALUE_OPTIONS = byName({
  git: "-C -c --git-dir --work-tree --namespace",
  "git push": "-o --push-option --repo",
  "git clean": "-e --exclude",
  "git checkout|switch": "-b -B -c -C --orphan",
  "git restore": "-s --source",
  "git rebase": "-x --exec",
  "git commit|tag|stash|merge": "-m -F --message",
  "git log|show|diff": "-S -G -n --grep",
  "git grep": "-A -B -C",
  "gh|glab": "-R -X -t -b -f -F -q --repo --method --title --body --jq",
  "npm|pnpm|yarn|bun": "-w -C -F -m --workspace --prefix --filter --dir --cwd --registry --tag",
  pnpm: "-C -F --filter --dir",
  "bun|node|tsx|deno": "-e -p -r --eval --print --require --import --cwd",
  "npx|bunx|pnpx|uvx": "-p -c --package --call --from",
  "uv|poetry|conda": "-n -p --with --python --project --directory --env-file --extra --group",
  python: "-c -m -W -X",
  "perl|ruby": "-e -E -I -M -r",
  php: "-r -d",
  "sh|bash|zsh|dash|ksh|ash|fish": "-o -O --rcfile",
  "sudo|doas": "-u -g -p -C -D -U --user --group",
  "su|runuser|script": "-c -s -u --command",
  env: "-u -C -S --unset --chdir --split-string",
  timeout: "-s -k --signal --kill-after",
  "nice|ionice|watch": "-n -c",
  "time|stdbuf": "-f -o -i -e",
  "nix-shell|vagrant": "-p -c --run --command",
  flock: "-w -c",
  exec: "-a",
  xargs: "-I -n -P -d -L -s -E -a --max-args --max-procs --delimiter",
  parallel: "-j -n --jobs",
  ssh: "-i -p -o -l -F -J -L -R -D",
  sshpass: "-p -f",
  "docker|podman|docker-compose": CONTAINER,
  "docker|podman rm|rmi|system|volume|image|container|builder|network": "--filter",
  "kubectl|oc|helm": "-n -c -o -l -f --namespace --context --kube-context --kubeconfig --container --output",
  aws: "--profile --region --endpoint-url --query --output",
  "fnox|psst|op|doppler|dotenv": "-P -c -e -p --profile --config --account --env --project --env-file",
  "grep|egrep|fgrep|zgrep|ag|ack": "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir",
  rg: "-e -f -m -A -B -C -g -t -T -r --regexp --file --glob --iglob --type --replace",
  sed: "-e -f --expression --file",
  awk: "-F -v -f -i",
  cut: "-d -f -c",
  "head|tail": "-n -c",
  read: "-p -d -n -t -u",
  "psql|mysql|mariadb|mongosh|mongo|redis-cli": "-h -U -u -d -n -a --host",
  rsync: "-e --exclude --include",
  "cp|mv|install|ln|mkdir": "-t -m",
  wget: "-O --output-document",
  curl: "-o -H -X -u -d -F -T --output --data --data-binary --form --upload-file",
});

const ALIASES = byName({
  gsed: "sed",
  "gawk|mawk": "awk",
  grm: "rm",
  "fkill-cli": "fkill",
  gfind: "find",
  gtimeout: "timeout",
  nodejs: "node",
});

/** One program and its arguments, read as getopt would: clusters, late flags, `--name=value` and `--`. */
export class Call {
  readonly argv: string[];
  readonly name: string;
  readonly args: string[];
  readonly operands: string[] = [];
  readonly #positions: number[] = [];
  readonly #options: [name: string, value: string][] = [];

  constructor(argv: string[]) {
    const program = baseName(argv[0] ?? "").replace(/(?<=^python|^mkfs)[\d.].*|(?<=.)@.*|\.exe$/, "");
    this.argv = argv;
    this.name = ALIASES.get(program) ?? program;
    this.args = argv.slice(1);

    let valued = VALUE_OPTIONS.get(this.name) ?? "";
    const takesValue = (option: string): boolean => ` ${valued} `.includes(` ${option} `);
    for (let at = 1, open = true; at < argv.length; at++) {
      const word = argv[at] as string;
      if (at === 1 && this.name === "cargo" && word[0] === "+") continue; // A toolchain.
      if (!open || word[0] !== "-" || word === "-") {
        if (this.operands.length === 0) valued = VALUE_OPTIONS.get(`${this.name} ${word}`) ?? valued;
        this.operands.push(word);
        this.#positions.push(at);
      } else if (word === "--") open = false;
      else if (word[1] === "-") {
        const equals = word.indexOf("=");
        if (equals > 0) this.#options.push([word.slice(0, equals), word.slice(equals + 1)]);
        else this.#options.push([word, takesValue(word) ? (argv[++at] ?? "") : ""]);
      } else {
        for (let letter = 1; letter < word.length; letter++) {
          const option = `-${word[letter]}`;
          const last = takesValue(option);
          this.#options.push([option, last ? word.slice(letter + 1) || (argv[++at] ?? "") : ""]);
          if (last) break;
        }
      }
    }
  }

  has(...names: string[]): boolean {
    return this.#options.some(([name]) => names.includes(name));
  }

  values(...names: string[]): string[] {
    return this.#options.filter(([name]) => names.includes(name)).map(([, value]) => value);
  }

  /** Whether any argument, flag or not, matches. */
  mentions(pattern: RegExp): boolean {
    return this.args.some((word) => pattern.test(word));
  }

  /** The words from this operand on, as they were written. */
  from(operand: number): string[] {
    return this.argv.slice(this.#positions[operand] ?? this.argv.length);
  }

  /** The name with no, one, two and three subcommands: the keys to look this call up by. */
  get keys(): string[] {
    const keys = [this.name];
    for (const word of this.operands.slice(0, 3)) keys.push(`${keys.at(-1)} ${word}`);
    return keys;
  }

  get asksForHelp(): boolean {
    const { args, operands } = this;
    return (
      this.has("--help") ||
      args.at(-1) === "-h" ||
      args.includes("-help") ||
      (args.length === 1 && args[0] === "--version") ||
      (this.name === "aws" && operands.at(-1) === "help")
    );
  }
}

/** A row says: a call that starts with these words, and passes the test if there is one, gives this result. */
export type Row<T> = [result: T, words: string, test?: (call: Call) => boolean];

export function lookUpIn<T>(rows: Row<T>[]): (call: Call) => T[] {
  const index = Map.groupBy(
    rows.flatMap(([result, words, test]) => spell(words).map((key) => ({ key, result, test }))),
    ({ key }) => key,
  );
  const programs = new Set([...index.keys()].map((key) => key.split(" ")[0]));
  return (call) =>
    programs.has(call.name) && !call.asksForHelp
      ? call.keys
          .flatMap((key) => index.get(key) ?? [])
          .flatMap(({ result, test }) => (!test || test(call) ? [result] : []))
      : [];
}

export const flag =
  (...names: string[]) =>
  (call: Call): boolean =>
    call.has(...names);

export const unless =
  (...names: string[]) =>
  (call: Call): boolean =>
    !call.has(...names);

export const word =
  (pattern: RegExp) =>
  (call: Call): boolean =>
    call.mentions(pattern);
