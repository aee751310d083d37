import { Input } from "@earendil-works/pi-tui";

/** The text that a key or a paste would type. Empty for any other key, and for a space. */
export function textOf(data: string): string {
  const input = new Input();
  input.handleInput(data);
  return input.getValue().trim();
}

/** A focused input that starts with `text`. It goes in as a paste, which leaves the cursor at the end. */
export function inputWith(text: string): Input {
  const input = new Input();
  input.focused = true;
  input.handleInput(`\x1b[200~${text}\x1b[201~`);
  return input;
}
