// Which proofs an objective's own words bind. A check wrongly bound costs a question; one dropped gives a false "done".
import { asksOnlyForChecks } from "./ask.ts";
import { isRequired, type Passage, proseOf, verdictsIn } from "./checks.ts";
import { type NamedFile, namedFile } from "./file.ts";
import { blocksOf } from "./layout.ts";
import type { Project } from "./project.ts";
import { onlyAsks } from "./question.ts";
import { unboundIn } from "./unbound.ts";

export type { Project };

export interface Binding {
  /** In the order in which they are named, each once. */
  checks: string[];
  /** Short quotes of what looked like a proof and was not bound. */
  unbound: string[];
  /** The objective asks for nothing that its checks do not prove. */
  checksAreTheAsk: boolean;
  file: NamedFile | null;
}

function passagesOf(text: string, project: Project): Passage[] {
  return blocksOf(text).map((block) => ({ ...block, verdicts: verdictsIn(block, project) }));
}

function forbiddenIn(passages: Passage[]): Set<string> {
  const verdicts = passages.flatMap((passage) => passage.verdicts);
  return new Set(
    verdicts.filter(({ demand }) => demand === "forbidden").flatMap(({ code, checks }) => [code, ...checks]),
  );
}

/** A command that a text forbids in one place is bound only if it also says that the command must pass. */
function checksIn(passages: Passage[]): string[] {
  const forbidden = forbiddenIn(passages);
  return passages
    .flatMap((passage) => passage.verdicts)
    .flatMap((verdict) => verdict.checks.filter((check) => isRequired(verdict) || !forbidden.has(check)));
}

/** `documents` are the texts of the files that the objective mentions. */
export function bindObjective(objective: string, documents: string[], project: Project): Binding {
  if (onlyAsks(objective)) return { checks: [], unbound: [], checksAreTheAsk: false, file: null };
  const own = passagesOf(objective, project);
  const mentioned = documents.flatMap((document) => passagesOf(document, project));
  // The user's own words outrank a document's.
  const forbidden = forbiddenIn(own);
  const checks = [...new Set([...checksIn(own), ...checksIn(mentioned).filter((check) => !forbidden.has(check))])];
  const unbound = unboundIn([...own, ...mentioned], new Set(checks));
  const isDocument =
    own.some(({ form }) => form === "heading") || own.filter(({ form, scope }) => form === "item" && !scope).length > 1;
  return {
    checks,
    unbound,
    checksAreTheAsk: checks.length > 0 && unbound.length === 0 && documents.length === 0 && asksOnlyForChecks(own),
    file: isDocument
      ? null
      : namedFile(
          own
            .filter(({ scope }) => !scope)
            .map(proseOf)
            .join("\n"),
        ),
  };
}
