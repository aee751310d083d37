import { homedir } from "node:os";
import { sep } from "node:path";

export function shortFolder(cwd: string): string {
  const home = homedir();
  return (cwd + sep).startsWith(home + sep) ? `~${cwd.slice(home.length)}` : cwd;
}
