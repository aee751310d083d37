// npm run inspect -- [session.jsonl]: replays a saved session in the inspector, or with no file takes events by click.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../machines/rules/errors.ts";
import { serve } from "../ui/inspector/server.ts";

try {
  const [file, ...others] = parseArgs({ allowPositionals: true }).positionals;
  if (others.length > 0) throw new Error("Give one session file at most.");
  // npm runs scripts in the package's folder, not in the one where the path was typed.
  const source = file
    ? (await import("./inspect/saved.ts")).savedSession(resolve(process.env.INIT_CWD ?? "", file))
    : (await import("./inspect/playground.ts")).playground();
  const { url } = await serve(source);
  console.log(`The inspector runs until you press Ctrl+C:\n${url}`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
