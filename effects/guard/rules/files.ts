import { byName, type Call } from "./call.ts";
import { isDevice, isDryRun } from "./commands.ts";
import { carries, mark, secretsIn, UNKNOWN } from "./marks.ts";
import { isFilter } from "./output.ts";
import {
  baseName,
  holdsAssignments,
  holdsOwnSettings,
  isBroad,
  isOwnSetting,
  type Place,
  resolvePath,
  secretRule,
} from "./paths.ts";
import type { RuleId } from "./policy.ts";

const LOOKS_ONLY = byName({
  "ls|stat|file|wc|test|[|echo|printf|cd|pushd|du|tree|find|realpath|readlink|dirname|basename|cmp|shasum|sha256sum|md5sum|mkdir": true,
  "git add|status|diff|log|show|blame|commit|check-ignore|ls-files|grep": true,
});

/** Where `curl` or `wget` saves what it fetches. */
function savedAs(call: Call): string[] {
  const named = call.values(...(call.name === "curl" ? ["-o", "--output"] : ["-O", "--output-document"]));
  const keepsName = call.name === "curl" ? call.has("-O", "--remote-name") : named.length === 0;
  return keepsName ? call.operands.map(baseName) : named;
}

/** The files as one command line would leave them: what it has put where, and which rules that meets. */
export class Files {
  cwd: string;
  readonly place: Place;
  /** Each folder that it enters, since a search prints paths from where it ran. */
  readonly entered = new Set<string>();
  readonly #written = new Map<string, string>();
  readonly #read = new Set<string>();

  constructor(place: Place) {
    this.place = place;
    this.cwd = place.cwd;
  }

  resolve(path: string): string {
    return resolvePath(this.cwd, path);
  }

  read = (name: string): string => {
    const path = this.resolve(name);
    const secret = secretRule(path, this.place);
    this.#read.add(path);
    const unnamed = path.includes("*") || carries(path, "listing");
    if (!secret) return this.#written.get(path) ?? (unnamed ? mark("search") : UNKNOWN);
    return mark(secret) + (holdsAssignments(path) ? "" : mark("freeform"));
  };

  /** The file that `<(command)` stands for. */
  pipe(content: string): string {
    const path = `/dev/fd/${63 + this.#written.size}`;
    this.#written.set(path, content);
    return path;
  }

  write(name: string, content: string): RuleId[] {
    const path = this.resolve(name);
    if (path === "/dev/null") return [];
    this.#written.set(path, content);
    if (isDevice(path)) return ["disk"];
    if (isOwnSetting(path, this.place)) return ["own-settings"];
    if (carries(content, "sed") && this.#read.has(path)) return ["in-place-edit"];
    // A secret in a file with an ordinary name is one innocent `cat` away from being shown.
    return secretsIn(content).length > 0 && !secretRule(path, this.place) ? ["secret-copy"] : [];
  }

  remove(names: string[], recursive: boolean): RuleId[] {
    const paths = names.filter(Boolean).map((name) => this.resolve(name));
    const sweeps = recursive || paths.some((path) => path.endsWith("/*") || carries(path, "listing"));
    if (!sweeps) return [];
    if (paths.some((path) => isBroad(path, this.place))) return ["broad-delete"];
    // Without -r, emptying one named folder such as `logs/*` is everyday tidying.
    return recursive || paths.some((path) => path === `${this.place.cwd}/*` || carries(path, "listing"))
      ? ["recursive-delete"]
      : [];
  }

  /** The rules that a program meets by what it does to the files it names. */
  change(call: Call, stdin: string): RuleId[] {
    const { name, operands } = call;
    if (call.asksForHelp || isDryRun(call)) return [];
    switch (name) {
      case "tee":
      case "sponge":
        return operands.flatMap((file) => this.write(file, stdin));
      case "cp":
      case "install":
        return this.#copy(call);
      case "mv":
      case "ln":
        return [...this.#copy(call), ...this.#touch(operands.slice(0, -1), true)];
      case "rm":
        return [...this.remove(operands, call.has("-r", "-R", "--recursive")), ...this.#touch(operands, true)];
      case "rimraf":
      case "del-cli":
      case "shred":
        return [...this.remove(operands, true), ...this.#touch(operands, true)];
      case "rsync":
        return [
          ...(call.mentions(/^--del/)
            ? this.remove(operands.slice(-1), true).map(() => "recursive-delete" as const)
            : []),
          ...this.#copy(call),
        ];
      case "curl":
      case "wget":
        return savedAs(call).flatMap((file) => this.write(file, mark("download")));
      case "chmod":
      case "chown":
      case "chgrp":
        if (call.has("-R", "--recursive") && operands.some((path) => isBroad(this.resolve(path), this.place)))
          return ["permissions"];
    }
    const looks = isFilter(call)
      ? !call.has("-i", "--in-place") || /grep|^rg$/.test(name)
      : call.keys.some((key) => LOOKS_ONLY.has(key));
    return looks
      ? []
      : this.#touch(
          call.args.map((arg) => arg.replace(/^[\w-]+=/, "")),
          false,
        );
  }

  #touch(names: string[], folders: boolean): RuleId[] {
    const touches = (path: string): boolean =>
      isOwnSetting(path, this.place) || (folders && holdsOwnSettings(path, this.place));
    return names.some((name) => touches(this.resolve(name))) ? ["own-settings"] : [];
  }

  #copy(call: Call): RuleId[] {
    const sources = [...call.operands];
    const target = call.values("-t")[0] ?? sources.pop() ?? "";
    return sources.flatMap((source) => {
      // A copy of a secret file is a backup, unless the copy is the screen.
      const rules = this.write(target, this.read(source)).filter(
        (rule) => rule !== "secret-copy" || target.startsWith("/dev/"),
      );
      const wholeFolder = call.has("-r", "-R", "-a") && holdsOwnSettings(this.resolve(target), this.place);
      return [...rules, ...this.#touch([wholeFolder ? target : `${target}/${baseName(source)}`], wholeFolder)];
    });
  }
}
