import type { Frontend } from "../effects/api.ts";
import { messageOf } from "../machines/rules/errors.ts";
import { complete } from "./commands/completion.ts";
import { onEscape } from "./escape.ts";
import { setExitCode } from "./exit-code.ts";
import { notify } from "./notify.ts";

export const frontend: Frontend = {
  setExitCode,
  notify,
  onEscape,
  complete,
  async runCommand(command, args, ctx, attached) {
    try {
      await command.run(args, ctx, attached);
    } catch (error) {
      notify(ctx, messageOf(error), "error");
      setExitCode(ctx, 1);
    }
  },
};
