import type { Component } from "@earendil-works/pi-tui";

/** Pi draws everything in every frame. This keeps its lines until the width, the theme or what `read` gives changes. */
export function cached<Data>(read: () => Data, draw: (data: Data, width: number) => string[]): Component {
  let drawn: { key: string; lines: string[] } | undefined;
  return {
    render(width) {
      const data = read();
      const key = `${width} ${JSON.stringify(data)}`;
      if (drawn?.key !== key) drawn = { key, lines: draw(data, width) };
      return drawn.lines;
    },
    invalidate() {
      drawn = undefined;
    },
  };
}

/** For what never changes once it is in the transcript. */
export function still(draw: (width: number) => string[]): Component {
  return cached(
    () => null,
    (_, width) => draw(width),
  );
}
