import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import { mark, marksOf, UNKNOWN } from "./marks.ts";
import { isSecretName } from "./paths.ts";

export interface Scope {
  /** Undefined for a variable that this command line has not set. */
  variable(name: string): string | undefined;
  /** Judges the commands inside a node, and returns what they print. */
  visit(node: SyntaxNode): string;
  pipe(content: string): string;
}

/** Where the shell would cut a word in two. */
const CUT = "\0";
const MAX_ALTERNATIVES = 256;

function lookUp(name: string, scope: Scope): string {
  return scope.variable(name) ?? (isSecretName(name) ? mark("environment") : UNKNOWN);
}

function parameter(part: ParameterExpansionPart, scope: Scope): string {
  const { operation, prefix } = part;
  if (part.index) scope.visit(part.index);
  const value = lookUp(prefix === "!" ? lookUp(part.parameter, scope) : part.parameter, scope);
  if (operation?.type === "Default") {
    const operand = expand(operation.operand, scope);
    if (operation.operator.endsWith("+")) return operand;
    return (value === UNKNOWN || value === "") && !operation.operator.endsWith("?") ? operand : value;
  }
  if (operation) scope.visit(operation);
  // A secret's length, or its first few characters, give nothing away.
  if (prefix === "#" || (operation?.type === "Slice" && Number(operation.length?.value) <= 8)) return UNKNOWN;
  if (operation?.type !== "Remove") return operation ? marksOf(value) : value;
  const { value: pattern } = operation.operand;
  return pattern === "/" ? value : pattern === "=*" ? UNKNOWN : marksOf(value);
}

export function expandParts(parts: readonly WordPart[], scope: Scope): string {
  return parts
    .map((part) => expandPart(part, scope))
    .join("")
    .replaceAll(CUT, " ");
}

function expandPart(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
    case "Glob":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((inner) => expandPart(inner, scope)).join("");
    case "SimpleExpansion":
      return lookUp(part.text.slice(1), scope);
    case "ParameterExpansion":
      return parameter(part, scope);
    case "CommandExpansion":
      return scope.visit(part).trimEnd();
    case "ProcessSubstitution":
      return scope.pipe(scope.visit(part));
    case "BraceExpansion":
      return part.parts ? expandParts(part.parts, scope) : part.text;
    default:
      scope.visit(part);
      return UNKNOWN;
  }
}

function withHome(word: Word, text: string, scope: Scope): string {
  if (word.text[0] !== "~") return text;
  return text.replace(/^~([a-z][\w-]*)?(?=\/|$)/, (_, user) => (user ? `/home/${user}` : lookUp("HOME", scope)));
}

/** A word as one text, as in an assignment. */
export function expand(word: Word, scope: Scope): string {
  return withHome(word, word.parts ? expandParts(word.parts, scope) : word.value, scope);
}

/** The arguments a word becomes, after braces and the splitting of unquoted expansions. */
export function fields(word: Word, scope: Scope): string[] {
  if (!word.parts) return [withHome(word, word.value, scope)];
  let texts = [""];
  for (const part of word.parts) {
    const text = expandPart(part, scope);
    const choices =
      part.type === "BraceExpansion"
        ? text.slice(1, -1).split(",")
        : [part.type.endsWith("Expansion") ? text.replace(/\s+/g, CUT) : text];
    texts = texts.flatMap((head) => choices.map((choice) => head + choice)).slice(0, MAX_ALTERNATIVES);
  }
  return texts.flatMap((text) => withHome(word, text, scope).split(CUT));
}

/** An array or `$@` as one value, which `fields` takes apart again. */
export const asList = (items: string[]): string => items.join(CUT);
