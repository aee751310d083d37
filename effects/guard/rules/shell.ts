import { type Assignment, type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";
import { Files } from "./files.ts";
import type { Findings } from "./findings.ts";
import { UNKNOWN } from "./marks.ts";
import type { Place } from "./paths.ts";
import { runProgram } from "./programs.ts";
import { asList, expand, expandParts, fields, type Scope } from "./words.ts";

const MAX_COMMANDS = 20_000;
const MAX_VALUE_LENGTH = 1_000_000;

/** Walks a script as a shell would, taking every branch and running nothing. Each step returns what it would print. */
export class Shell implements Scope {
  readonly files: Files;
  readonly findings: Findings;
  #variables: Map<string, string>;
  #parameters: string[] | undefined;
  readonly #functions = new Map<string, SyntaxNode>();
  #commands = 0;

  constructor(place: Place, findings: Findings) {
    this.files = new Files(place);
    this.findings = findings;
    this.#variables = new Map([
      ["HOME", place.home],
      ["PI_CODING_AGENT_DIR", place.agentDir],
      ["SHELL", "sh"],
    ]);
  }

  run(source: string, stdin: string): string {
    return this.visit(parse(source), stdin);
  }

  /** Runs `work` as a child process would run: its folder and variables end with it. */
  apart(work: () => string, parameters = this.#parameters): string {
    const saved = [this.files.cwd, this.#variables, this.#parameters] as const;
    this.#variables = new Map(this.#variables);
    this.#parameters = parameters;
    const output = work();
    [this.files.cwd, this.#variables, this.#parameters] = saved;
    return output;
  }

  variable(name: string): string | undefined {
    if (name === "PWD") return this.files.cwd;
    if (name === "@" || name === "*") return this.#parameters && asList(this.#parameters);
    return this.#variables.get(name) ?? this.#parameters?.[Number(name) - 1];
  }

  set(name: string, value: string): void {
    if (value.length > MAX_VALUE_LENGTH) throw new RangeError("A value is too long to follow.");
    this.#variables.set(name, value);
  }

  pipe(content: string): string {
    return this.files.pipe(content);
  }

  command(argv: string[], stdin: string): string {
    if (++this.#commands > MAX_COMMANDS) throw new RangeError("There are too many commands to follow.");
    const [name = "", ...parameters] = argv;
    const body = this.#functions.get(name);
    if (!body) return runProgram(this, argv, stdin);
    // Taken out meanwhile, so that a function that calls itself is followed once.
    this.#functions.delete(name);
    const outer = this.#parameters;
    this.#parameters = parameters;
    const output = this.visit(body, stdin);
    this.#parameters = outer;
    this.#functions.set(name, body);
    return output;
  }

  visit(node: SyntaxNode, stdin = ""): string {
    if ("errors" in node && node.errors?.length) this.findings.add(["unreadable"]);
    switch (node.type) {
      case "Command":
        return this.#simple(node, stdin);
      case "Pipeline":
        return node.commands.reduce((input, command) => this.visit(command, input), stdin);
      case "Redirected":
        return this.#redirected(node.redirects, stdin, (input) => this.visit(node.command, input));
      case "Subshell":
      case "CommandExpansion":
      case "ProcessSubstitution":
        return this.apart(() => this.#children(node, stdin));
      case "Function":
        // Judged even if no call to it is in sight: a trap or a later line may make one.
        this.apart(() => this.visit(node.body), [UNKNOWN]);
        this.#functions.set(node.name.value, node.body);
        return "";
      case "For": {
        const items = node.wordlist?.flatMap((word) => fields(word, this)) ?? [];
        let output = "";
        for (const item of items.length > 0 ? items : [UNKNOWN]) {
          this.set(node.name.value, item);
          output += this.visit(node.body, stdin);
        }
        return output;
      }
      case "Word":
        expand(node, this);
        return "";
      default:
        return this.#children(node, stdin);
    }
  }

  #children(node: SyntaxNode, stdin: string): string {
    let output = "";
    forEachChild(node, (child) => {
      output += this.visit(child, stdin);
    });
    return output;
  }

  #simple(node: Command, stdin: string): string {
    const argv = node.name ? fields(node.name, this).filter(Boolean) : [];
    for (const arg of node.args) {
      if (arg.type === "Word") argv.push(...fields(arg, this));
      else argv.push(`${arg.name}=${this.#assign(arg)}`);
    }
    const run = (): string => {
      for (const item of node.prefix) if (item.type === "Assignment") this.#assign(item);
      // With no command, as in `$(< file)`, the input is the output.
      return this.#redirected(node.redirects, node.name ? stdin : "", (input) =>
        argv.length > 0 ? this.command(argv, input) : input,
      );
    };
    // `HOME=/tmp cmd` holds for that command alone, but what `IFS= read line` sets must last.
    return node.name && node.prefix.length > 0 && argv[0] !== "read" ? this.apart(run) : run();
  }

  #assign({ name, value, append, index }: Assignment): string {
    if (index) this.visit(index);
    const text =
      value.type === "Word" ? expand(value, this) : asList(value.elements.flatMap((word) => fields(word, this)));
    this.set(name, append ? asList([this.variable(name) ?? UNKNOWN, text]) : text);
    return text;
  }

  #redirected(redirects: readonly Redirection[], stdin: string, run: (input: string) => string): string {
    let input = stdin;
    const outputs: { path: string; takesOutput: boolean }[] = [];
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        input = redirect.body.parts ? expandParts(redirect.body.parts, this) : redirect.body.text;
        continue;
      }
      const target = redirect.target ? expand(redirect.target, this) : "";
      const { operator, descriptor } = redirect;
      if (operator === "<<<") input = target;
      else if (operator === "<") input = this.files.read(target);
      else if (!/^(\d+|-|\/dev\/(std(out|err)|tty))$/.test(target)) {
        outputs.push({ path: target, takesOutput: descriptor?.type !== "FileDescriptor" || descriptor.value === 1 });
      }
    }
    const output = run(input);
    for (const { path, takesOutput } of outputs) this.findings.add(this.files.write(path, takesOutput ? output : ""));
    return outputs.some(({ takesOutput }) => takesOutput) ? "" : output;
  }
}
