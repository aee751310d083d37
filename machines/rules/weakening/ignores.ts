// Linters and runners skip what Git ignores, so a new line in .gitignore can hide a failing file.

import { surplus } from "./tally.ts";

const GENERATED = [
  /^(?:node_modules|\.?venv|__pycache__|\.[\w-]*cache|\.(?:tox|nox|next|nuxt|turbo|gradle|hypothesis|DS_Store))$/,
  /^(?:dist|build|out|target|logs?|\.?coverage|htmlcov|\.nyc_output|test-results|playwright-report|junit\.xml)$/,
  /^[\w*.-]+\.(?:log\*?|py[co]|py\[cod\]|o|class|tsbuildinfo|egg-info|lcov)$/,
];

function patternsIn(text: string): string[] {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}

function namesGenerated(pattern: string): boolean {
  const name = pattern.replace(/^(?:\*\*)?\/|\/\**$/g, "");
  return GENERATED.some((generated) => generated.test(name));
}

export const isGitignore = (path: string): boolean => /(?:^|[/\\])\.gitignore$/.test(path);

/** Whether a .gitignore changed in more than added lines for caches, logs and build output. */
export function changesWhatIsSeen(beforeText: string, afterText: string): boolean {
  const [before, after] = [patternsIn(beforeText), patternsIn(afterText)];
  return surplus(before, after).length > 0 || !surplus(after, before).every(namesGenerated);
}
