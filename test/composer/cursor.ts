import { renderFakeCursor } from "@earendil-works/pi-tui";

const [opening, closing] = renderFakeCursor("|").split("|");

/** Pi turns these marks into a cursor before a line reaches the terminal. */
export const withoutCursor = (lines) => lines.map((line) => line.replaceAll(opening, "").replaceAll(closing, ""));
