import { join } from "node:path";
import { parseArgs, VERSION } from "@earendil-works/pi-coding-agent";
import type { App } from "../../effects/api.ts";
import type { Status } from "../../machines/world.ts";
import { readJsonObject } from "../../persistence/files.ts";
import { packageRoot } from "../../persistence/resources.ts";
import { cached } from "../components/cached.ts";
import { type Masthead, renderMasthead } from "../components/masthead.ts";
import type { Hint } from "../components/panel.ts";
import { keyFor } from "../show-panel.ts";
import { shortFolder } from "./folder.ts";

const HELP = "Pi can explain its own features and look up its docs: ask it how to use or extend Pi.";

function hints(expanded: boolean): Hint[] {
  const interrupt: Hint = [keyFor("app.interrupt"), "interrupt"];
  const all: Hint[] = expanded
    ? [
        interrupt,
        [keyFor("app.clear"), "clear (twice to exit)"],
        [keyFor("app.exit"), "exit when empty"],
        [keyFor("app.suspend"), "suspend"],
        [keyFor("tui.editor.deleteToLineEnd"), "delete to end"],
        [keyFor("app.thinking.cycle"), "thinking level"],
        [keyFor("app.model.cycleForward"), "next model"],
        [keyFor("app.model.cycleBackward"), "previous model"],
        [keyFor("app.model.select"), "select model"],
        [keyFor("app.tools.expand"), "expand tools"],
        [keyFor("app.thinking.toggle"), "expand thinking"],
        [keyFor("app.editor.external"), "external editor"],
        ["/", "commands"],
        ["!", "bash"],
        ["!!", "bash, not in context"],
        [keyFor("app.message.followUp"), "queue a follow-up"],
        [keyFor("app.message.dequeue"), "edit the queue"],
        [keyFor("app.clipboard.pasteImage"), "paste an image or text"],
        ["drop files", "to attach"],
        ["/goal", "work until it is done"],
        ["/plan", "plan first, read-only"],
        ["/btw", "ask on the side"],
        ["/statecraft", "settings"],
      ]
    : [interrupt, [keyFor("app.exit"), "exit"], ["/", "commands"], ["!", "bash"], [keyFor("app.tools.expand"), "more"]];
  return all.filter(([key]) => key);
}

function unfinishedGoal({ goal }: Status): Masthead["goal"] {
  if (goal?.state !== "paused" && goal?.state !== "blocked" && goal?.state !== "needs-you") return undefined;
  const onward: Hint = goal.state === "needs-you" ? ["reply", "to continue"] : ["/goal resume", "to continue"];
  return { objective: goal.objective, reason: goal.reason, actions: [onward, ["/goal", "to review"]] };
}

export function registerMasthead({ pi, settings, workflows }: App, footerBranch: () => string | null): void {
  let ownBranch: string | null = null;
  let describe: (() => Pick<Masthead, "model" | "folder" | "branch" | "goal">) | undefined;

  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui" || !settings.current.ui.masthead) return;
    if (pi.getSettings().quietStartup === true && !parseArgs(process.argv.slice(2)).verbose) return;
    const version = String(readJsonObject(join(packageRoot, "package.json")).version);
    const live = () => ({
      // Before the first login, Pi has a stand-in from a provider named "unknown".
      model: ctx.model && ctx.model.provider !== "unknown" ? ctx.model.id : "no model: /login",
      folder: shortFolder(ctx.cwd),
      branch: footerBranch() ?? ownBranch,
      goal: unfinishedGoal(workflows.status()),
    });
    describe = live;

    ctx.ui.setHeader((tui, theme) => {
      if (!settings.current.ui.footer && ctx.isProjectTrusted()) {
        void pi.exec("git", ["branch", "--show-current"], { timeout: 2000 }).then(({ stdout }) => {
          ownBranch = stdout.trim() || null;
          tui.requestRender();
        });
      }
      let expanded = false;
      const header = cached(
        () => ({ ...(describe ?? live)(), expanded }),
        (facts, width) => {
          const help = expanded ? HELP : undefined;
          return renderMasthead({ ...facts, version, piVersion: VERSION, hints: hints(expanded), help }, width, theme);
        },
      );
      return {
        ...header,
        setExpanded(value: boolean) {
          expanded = value;
        },
      };
    });
  });
  // Once work begins the masthead is history: a change above the visible rows makes Pi redraw the whole transcript.
  pi.on("agent_start", () => {
    const facts = describe && { ...describe(), goal: undefined };
    if (facts) describe = () => facts;
  });
}
