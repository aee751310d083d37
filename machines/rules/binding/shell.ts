// Splits a line of shell into the commands that can pass or fail on their own.
import { type AndOr, type PipelineNode, parse, type Statement } from "unbash";
import { type Kind, kindOf } from "./kinds.ts";
import { hasRewritingWord } from "./rewriting.ts";

export interface Step {
  /** As typed. */
  text: string;
  kind: Kind;
  /** Those of its first simple command. */
  words: string[];
}

/** Longer code is a program that is being shown, and the parser's work is bounded by leaving it alone. */
const LONGEST_LINE = 2000;
const MOST_PARENTHESES = 50;
/** A blank for the reader to fill in. */
const PLACEHOLDER = /<[\w -]{1,40}>|\bpath\/to\/|\s\.\.\.(?:\s|$)|…|\{\{/;

function kindOfPipeline(kinds: Kind[], negated: boolean): Kind {
  if (kinds.includes("action")) return "action";
  if (negated) return "other";
  if (kinds[0] === "check") return "check";
  return kinds.includes("other") || kinds.includes("check") ? "other" : "display";
}

function stepsOfNode(node: PipelineNode | AndOr, source: string): Step[] {
  const text = source.slice(node.pos, node.end).trim();
  const stepsIn = (nodes: readonly (PipelineNode | AndOr)[]): Step[] =>
    nodes.flatMap((inner) => stepsOfNode(inner, source));
  const asOne = (steps: Step[], kind: Kind): Step[] => [{ text, kind, words: steps[0]?.words ?? [] }];
  const kindsOf = (steps: Step[]): Kind[] => steps.map(({ kind }) => kind).filter((kind) => kind !== "setup");

  switch (node.type) {
    case "Command": {
      const words = node.name ? [node.name.value, ...node.args.map((word) => word.text)] : [];
      const assignments = node.prefix.map(({ pos, end }) => source.slice(pos, end));
      return [{ text, kind: hasRewritingWord(assignments) ? "action" : kindOf(words), words }];
    }
    case "Pipeline": {
      const steps = stepsIn(node.commands);
      const negated = node.prefixes.some(({ type }) => type === "Negation");
      return asOne(steps, kindOfPipeline(kindsOf(steps), negated));
    }
    case "AndOr": {
      const steps = stepsIn(node.commands);
      const or = node.operators.indexOf("||");
      if (or < 0) return steps;
      // What follows a check's `||` could only hide its failure.
      const before = stepsIn(node.commands.slice(0, or + 1));
      return kindsOf(before).includes("check") ? before : asOne(steps, kindOfPipeline(kindsOf(steps), false));
    }
    case "Subshell":
    case "BraceGroup": {
      const steps = stepsOfStatements(node.body.commands, source);
      return asOne(steps, kindOfPipeline(kindsOf(steps), false));
    }
    default:
      return [{ text, kind: "other", words: ["test", text] }];
  }
}

function stepsOfStatements(statements: readonly Statement[], source: string): Step[] {
  return statements.flatMap(({ command, background }) =>
    stepsOfNode(command, source).map((step): Step => (background ? { ...step, kind: "action" } : step)),
  );
}

/** Empty unless `line` is valid shell that could be run as it stands. */
export function stepsOf(line: string): Step[] {
  if (line.length > LONGEST_LINE || line.split("(").length > MOST_PARENTHESES || PLACEHOLDER.test(line)) return [];
  try {
    const script = parse(line);
    return script.errors?.length ? [] : stepsOfStatements(script.commands, line);
  } catch {
    // Nested too deeply for the parser.
    return [];
  }
}
