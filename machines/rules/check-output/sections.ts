export interface Section {
  heading: RegExpMatchArray;
  body: string[];
}

/** Each line that matches `start`, with the lines after it up to the next such line or one that matches `end`. */
export function sectionsOf(lines: string[], start: RegExp, end: RegExp): Section[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  for (const line of lines) {
    const heading = line.match(start);
    if (heading) {
      open = { heading, body: [] };
      sections.push(open);
    } else if (open && end.test(line)) open = undefined;
    else open?.body.push(line);
  }
  return sections;
}

export function until(lines: string[], end: RegExp): string[] {
  const index = lines.findIndex((line) => end.test(line));
  return index < 0 ? lines : lines.slice(0, index);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function countMatching(lines: string[], pattern: RegExp): number {
  return lines.filter((line) => pattern.test(line)).length;
}
