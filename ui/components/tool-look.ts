import { contentText } from "@earendil-works/pi-ai";
import { Text } from "@earendil-works/pi-tui";
import type { ToolLook } from "../../effects/api.ts";
import { oneLine, plain } from "../text.ts";

/** One line for the call and one for its result, until tools are expanded. The arguments may still be streaming in. */
export function briefLook(
  describe: (args: Record<string, unknown>) => { title: string; subject: string; body?: string },
): ToolLook {
  return {
    renderCall(args, theme, { expanded }) {
      const { title, subject, body } = describe((args ?? {}) as Record<string, unknown>);
      const more = expanded && body ? `\n${theme.fg("toolOutput", plain(body))}` : "";
      return new Text(`${theme.bold(theme.fg("toolTitle", oneLine(title)))} ${oneLine(subject)}${more}`, 0, 0);
    },
    renderResult({ content }, { expanded }, theme, { isError }) {
      const text = plain(contentText(content));
      return new Text(theme.fg(isError ? "error" : "toolOutput", expanded ? text : (text.split("\n")[0] ?? "")), 0, 0);
    },
  };
}
