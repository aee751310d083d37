import { type Assignment, type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { UNKNOWN } from "../../guard/rules/marks.ts";
import { resolvePath } from "../../guard/rules/paths.ts";
import { asList, expand, fields, type Scope } from "../../guard/rules/words.ts";
import { followProgram } from "./programs.ts";
import type { Project } from "./project.ts";

const MAX_COMMANDS = 20_000;
const MAX_DEPTH = 40;
const MAX_VALUE_LENGTH = 10_000;

/** Walks a script, taking every branch and running nothing. It knows only what it takes to work out a path. */
export class Shell implements Scope {
  readonly project: Project;
  cwd: string;
  #variables = new Map<string, string>();
  #functions = new Map<string, SyntaxNode>();
  #depth = 0;
  #commands = 0;

  constructor(project: Project) {
    this.project = project;
    this.cwd = project.root;
    this.#variables.set("HOME", project.home);
  }

  /** Follows `source` as a child process in `folder`. */
  run(source: string, folder = this.cwd, argv?: string[]): void {
    this.apart(folder, () => {
      if (argv) {
        this.#variables.set("0", argv[0] ?? "");
        this.#setParameters(argv.slice(1));
      }
      this.include(source, argv?.[0]);
    });
  }

  /** Follows `source` in this very shell, as the `source` builtin does. */
  include(source: string, file = ""): void {
    const outer = this.variable("BASH_SOURCE") ?? "";
    this.#variables.set("BASH_SOURCE", file);
    this.#nested(() => this.visit(parse(source)));
    this.#variables.set("BASH_SOURCE", outer);
  }

  /** The folder, variables and functions that `work` sets end with it. */
  apart<T>(folder: string, work: () => T): T {
    const saved = [this.cwd, this.#variables, this.#functions] as const;
    [this.cwd, this.#variables, this.#functions] = [folder, new Map(this.#variables), new Map(this.#functions)];
    const result = work();
    [this.cwd, this.#variables, this.#functions] = saved;
    return result;
  }

  variable(name: string): string | undefined {
    return name === "PWD" ? this.cwd : this.#variables.get(name);
  }

  pipe(): string {
    return UNKNOWN;
  }

  /** Returns what it would print. */
  visit(node: SyntaxNode): string {
    if (this.#commands > MAX_COMMANDS) return "";
    switch (node.type) {
      case "Command":
        return this.#simple(node);
      case "Subshell":
      case "CommandExpansion":
        return this.apart(this.cwd, () => this.#children(node));
      case "Function":
        this.#functions.set(node.name.value, node.body);
        return "";
      case "For":
        for (const item of node.wordlist?.flatMap((word) => fields(word, this)) ?? [UNKNOWN]) {
          this.#commands++;
          this.#variables.set(node.name.value, item);
          this.visit(node.body);
        }
        return "";
      default:
        return this.#children(node);
    }
  }

  /** Returns what it would print. */
  command(argv: string[]): string {
    if (++this.#commands > MAX_COMMANDS) return "";
    const [name = "", ...args] = argv;
    const operand = args.find((arg) => !arg.startsWith("-")) ?? UNKNOWN;
    const body = this.#functions.get(name);
    if (body) return this.#call(name, body, args);
    if (name === "pwd") return this.cwd;
    if (name === "dirname") return operand.includes("/") ? operand.replace(/\/[^/]*$/, "") : ".";
    if (name === "realpath" || name === "readlink") return resolvePath(this.cwd, operand);
    if (name === "git" && args.includes("--show-toplevel")) {
      return resolvePath(this.project.findUp(this.cwd, [".git"]) ?? `${this.project.root}/.git`, "..");
    }
    if (name === "cd" || name === "pushd") this.#enter(args[0] === "-" ? (this.variable("OLDPWD") ?? ".") : operand);
    else if (name === "popd") this.#enter(this.variable("OLDPWD") ?? ".");
    else this.#nested(() => followProgram(this, argv));
    return "";
  }

  #enter(path: string): void {
    const folder = resolvePath(this.cwd, path);
    this.#variables.set("OLDPWD", this.cwd);
    // Where we cannot follow, staying is the best guess: most such paths lead to the project's root.
    if (!path.includes(UNKNOWN)) this.cwd = folder;
  }

  #call(name: string, body: SyntaxNode, args: string[]): string {
    const outer = this.variable("@")?.split("\0") ?? [];
    // Taken out meanwhile, so that a function that calls itself is followed once.
    this.#functions.delete(name);
    this.#setParameters(args);
    const output = this.visit(body);
    this.#setParameters(outer);
    this.#functions.set(name, body);
    return output;
  }

  #setParameters(args: string[]): void {
    for (let at = 0; at < 9; at++) this.#variables.set(String(at + 1), args[at] ?? "");
    this.#set("@", asList(args));
    this.#set("*", asList(args));
  }

  #set(name: string, value: string): void {
    this.#variables.set(name, value.length > MAX_VALUE_LENGTH ? UNKNOWN : value);
  }

  #nested(work: () => void): void {
    if (this.#depth >= MAX_DEPTH) return;
    this.#depth++;
    work();
    this.#depth--;
  }

  #children(node: SyntaxNode): string {
    let output = "";
    forEachChild(node, (child) => {
      output += this.visit(child);
    });
    return output;
  }

  #assign({ name, value }: Assignment): string {
    const text =
      value.type === "Word" ? expand(value, this) : asList(value.elements.flatMap((word) => fields(word, this)));
    this.#set(name, text);
    return `${name}=${text}`;
  }

  #simple(node: Command): string {
    for (const item of node.prefix) if (item.type === "Assignment") this.#assign(item);
    for (const redirect of node.redirects) {
      if (redirect.type !== "Redirect" || redirect.operator !== ">" || !redirect.target) continue;
      this.project.outputs.add(resolvePath(this.cwd, expand(redirect.target, this)));
    }
    const words = node.name ? [node.name, ...node.args] : [];
    const argv = words.flatMap((word) => (word.type === "Word" ? fields(word, this) : this.#assign(word)));
    return this.command(argv.filter(Boolean));
  }
}
