import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { RECEIPT_ENTRY } from "../../persistence/receipt.ts";
import { startHost } from "../support/host.ts";

export const bare = (lines) => stripVTControlCharacters(lines.join("\n"));

export function commitAll(cwd, branch = "fix/cart") {
  const git = (...args) => execFileSync("git", args, { cwd, stdio: "pipe" });
  git("init", "-b", branch);
  git("add", "-A");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "Start");
}

/** The in-process Pi, telling its extensions that it is the TUI. Nothing is drawn. */
export async function startScreenless(options) {
  const pi = await startHost(options);
  const titles = [];
  const uiContext = { ...pi.session.extensionRunner.getUIContext(), setTitle: (title) => titles.push(title) };
  await pi.session.bindExtensions({ mode: "tui", uiContext });
  const receipts = () => pi.entries().flatMap((entry) => (entry.customType === RECEIPT_ENTRY ? [entry.data] : []));
  return Object.assign(pi, { titles, receipts });
}
