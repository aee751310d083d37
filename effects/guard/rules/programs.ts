import { Call } from "./call.ts";
import { commandRules } from "./commands.ts";
import { readFind } from "./find.ts";
import { inlineCode, readCode, wipesData } from "./inline.ts";
import { isDownload, isUncertain, mark, marksOf, replaceSecrets, secretsIn, UNKNOWN } from "./marks.ts";
import { outputOf } from "./output.ts";
import { isOwnSetting } from "./paths.ts";
import type { Shell } from "./shell.ts";
import { peel, type Wrapped } from "./wrappers.ts";

const SHELL = /^((ba|z|da|k|a|fi)?sh)$/;
/** Kept among the variables, so that it ends with its subshell. */
const TRACING = "set -x";

/** Judges one simple command and whatever it would run in turn. Returns what it would print. */
export function runProgram(shell: Shell, argv: string[], stdin: string): string {
  const call = new Call(argv);
  const wrapped = peel(call);
  trace(shell, argv.join(" "));
  if (wrapped?.argv?.length || wrapped?.scripts?.some(Boolean)) {
    // Only the words before the wrapped command are the wrapper's own.
    const own = wrapped.argv?.length ? new Call(argv.slice(0, Math.max(1, argv.length - wrapped.argv.length))) : call;
    shell.findings.add(commandRules(own), call);
    return runWrapped(shell, wrapped, stdin);
  }

  const rules = [...commandRules(call), ...shell.files.change(call, stdin)];
  if (isDownload(call.name)) rules.push("remote-code");
  if (wipesData(call, stdin)) rules.push("database");
  shell.findings.add(rules, call);
  if (wrapped?.remote && call.name === "ssh") return runWrapped(shell, { scripts: [stdin], remote: true }, "");

  const output =
    runBuiltin(shell, call, stdin) ?? runCode(shell, call, stdin) ?? outputOf(call, stdin, shell.files.read);
  return shell.findings.vouchesFor(call) ? output.replaceAll(mark("possible-secret"), UNKNOWN) : output;
}

/** After `set -x` the shell prints each command with its variables filled in, and each line of a sourced file. */
function trace(shell: Shell, text: string): void {
  if (shell.variable(TRACING)) shell.findings.add(secretsIn(text));
}

function runWrapped(shell: Shell, { argv, scripts = [], remote }: Wrapped, stdin: string): string {
  const output = shell.apart(
    () => (argv?.length ? shell.command(argv, stdin) : "") + scripts.map((script) => shell.run(script, stdin)).join(""),
  );
  // A container's or server's environment is often a throwaway, so that is the user's to judge.
  return remote ? output.replaceAll(mark("environment"), mark("possible-secret")) : output;
}

/** The commands that change the shell's own state, or build other commands. */
function runBuiltin(shell: Shell, call: Call, stdin: string): string | undefined {
  const { name, args, operands } = call;
  const { files } = shell;
  if (SHELL.test(name)) {
    if (call.has("-n")) return "";
    const [first = "-", ...rest] = operands;
    const inline = call.has("-c");
    const script = inline ? first : first === "-" || call.has("-s") ? stdin : files.read(first);
    return shell.apart(
      () => {
        shell.set(TRACING, call.has("-x") ? "on" : "");
        return shell.run(script, inline ? stdin : "");
      },
      rest.slice(inline ? 1 : 0),
    );
  }
  switch (name) {
    case "cd":
    case "pushd":
      files.cwd = files.resolve(operands[0] === "-" ? files.place.cwd : (operands[0] ?? files.place.home));
      files.entered.add(files.cwd);
      return "";
    case "set":
      for (const option of args.join(" ").match(/(?<!\S)[-+]([a-z]*x|o xtrace)/g) ?? [])
        shell.set(TRACING, option[0] === "-" ? "on" : "");
      return undefined;
    case "popd":
      files.cwd = files.place.cwd;
      return "";
    case "pwd":
      return files.cwd;
    case "dirname":
      return operands[0]?.startsWith("/") ? files.resolve(`${operands[0]}/..`) : UNKNOWN;
    case "realpath":
      return files.resolve(operands[0] ?? UNKNOWN);
    case "read":
    case "mapfile":
    case "readarray":
      for (const [at, variable] of operands.entries()) {
        // In `read name value`, the secret is in the value.
        const line = isUncertain(stdin) ? stdin.trim() : UNKNOWN;
        shell.set(variable, at === 0 && operands.length > 1 ? replaceSecrets(line, UNKNOWN) : line);
      }
      return "";
    case "eval":
      return shell.run(args.join(" "), stdin);
    case "trap":
      return shell.apart(() => shell.run(operands[0] ?? "", ""));
    case "source":
    case ".":
      return shell.run(operands[0] === "/dev/stdin" ? stdin : files.read(operands[0] ?? ""), "");
    case "xargs":
    case "parallel":
      return runForEach(shell, call, stdin);
    case "find": {
      const { found, commands } = readFind(call);
      return commands.length > 0 ? commands.map((argv) => shell.command(argv, "")).join("") : found.join("\n");
    }
    case "fd":
    case "fdfind": {
      const at = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
      return at < 0 ? undefined : shell.command([...args.slice(at + 1), `${mark("listing")}/some`], "");
    }
  }
  // A script that this same command line has just written.
  const script = call.argv[0]?.includes("/") && name.endsWith(".sh") ? files.read(call.argv[0]) : UNKNOWN;
  return script === UNKNOWN ? undefined : shell.apart(() => shell.run(script, stdin), args);
}

function runForEach(shell: Shell, call: Call, input: string): string {
  const command = call.from(0);
  const own = new Call(call.argv.slice(0, call.argv.length - command.length));
  const stdin = own.values("-a").map(shell.files.read)[0] ?? input;
  if (command.length === 0) return stdin;
  const items = (stdin.trim() || UNKNOWN)
    .split(/\s+/)
    .map((item) => (item === mark("listing") ? `${item}/some` : item));
  const slot = own.values("-I")[0] ?? "{}";
  if (call.name === "parallel" && command[0]?.includes(" "))
    return shell.run(command[0].replaceAll(slot, marksOf(stdin)), "");
  if (!command.some((word) => word.includes(slot))) return shell.command([...command, ...items], "");
  const filledWith = (item: string): string[] => command.map((word) => word.replaceAll(slot, item));
  return items.map((item) => shell.command(filledWith(item), "")).join("");
}

function runCode(shell: Shell, call: Call, stdin: string): string | undefined {
  const source = inlineCode(call, stdin, shell.files.read);
  if (source === undefined) return undefined;
  const { files } = shell;
  const code = readCode(source, call.name !== "perl" && call.has("-p", "--print"));
  const atHome = (path: string): string => path.replace(/^~(?=\/|$)/, files.place.home);
  const rules = files.remove(code.removes.map(atHome), code.removes.length > 0);
  if (isDownload(source)) rules.push("remote-code");
  if (code.wipesData) rules.push("database");
  // Code often builds a path from pieces, so the file's own name is enough.
  const isOurs = (path: string): boolean =>
    /^[\w./~-]*(statecraft|killeros)(-hooks)?\.json$/.test(path) ||
    isOwnSetting(files.resolve(atHome(path)), files.place);
  if (code.touches.some(isOurs)) rules.push("own-settings");
  shell.findings.add(rules, call);

  const filters = /^(perl|ruby)$/.test(call.name) && call.has("-p", "-n") && !call.has("-i");
  const shown = [...code.shows, ...(filters ? call.operands : [])].map((path) => files.read(atHome(path))).join("");
  const passed = source === stdin ? "" : secretsIn(stdin).map(mark).join("");
  // awk builds its commands from the fields of its input.
  const fields = call.name === "awk" ? ` ${marksOf(stdin)}` : "";
  const ran = code.scripts.map((script) => shell.apart(() => shell.run(script + fields, ""))).join("");
  return marksOf(shown + passed + ran + (code.printsEnvironment ? mark("environment") : ""));
}
