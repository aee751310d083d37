import { Input } from "@earendil-works/pi-tui";

/** The text that a key or a paste would type. Empty for any other key, and for a space. */
export function textOf(data: string): string {
  const input = new Input();
  input.handleInput(data);
  return input.getValue().trim();
}
