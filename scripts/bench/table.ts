export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function signed(value: number, unit: string, digits = 0): string {
  return `${value < 0 ? "" : "+"}${value.toFixed(digits)} ${unit}`;
}

/** Markdown, so that docs/performance.md can take it as it is. */
export function printTable(title: string, [head = [], ...rows]: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log([`\n## ${title}\n`, line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"));
}
