import type { Check } from "./checks.ts";
import type { Terms } from "./context.ts";

// When the user changes a goal's proofs, whatever stays bound is still measured from the goal's start.

function withEarlierRuns(checks: Check[], earlier: Check[]): Check[] {
  return checks.map((check) => ({
    ...(earlier.find(({ command }) => command === check.command) ?? check),
    source: check.source,
  }));
}

/** `resume --check` replaces the checks, but for those that the objective still names and that can run. */
export function resumedChecks(given: Check[], earlier: Check[]): Check[] {
  const kept = earlier.filter(({ source, now }) => source === "objective" && now?.outcome !== "cannot-run");
  const isGiven = ({ command }: Check): boolean => given.some((check) => check.command === command);
  return withEarlierRuns([...given, ...kept.filter((check) => !isGiven(check))], earlier);
}

export function editedTerms(terms: Terms, earlier: Terms): Terms {
  return {
    ...terms,
    checks: withEarlierRuns(terms.checks, earlier.checks),
    file: terms.file?.path === earlier.file?.path ? earlier.file : terms.file,
    documents: terms.documents.map((each) => earlier.documents.find(({ path }) => path === each.path) ?? each),
  };
}
