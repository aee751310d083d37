import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../machines/rules/errors.ts";
import { plural } from "../../machines/rules/format.ts";
import { type Hook, type ProjectHooks, readProjectHooks } from "../../persistence/hooks-file.ts";
import type { App } from "../api.ts";
import { askApproval, listHooks, rememberAnswer, type Standing, standingOf } from "./approval.ts";

const WHY: Record<Standing, string> = {
  trusted: "trusted project",
  approved: "approved",
  untrusted: "Pi does not trust this project",
  declined: "you declined them; /statecraft hooks asks again",
  broken: "they have changed since you approved them",
  unapproved: "they are not approved; approve them with /statecraft hooks, or start Pi with --approve",
};

/** One session's hooks, read once, and the user's consent to them. */
export class SessionHooks {
  readonly #app: App;
  readonly #ended: AbortSignal;
  readonly #found: ProjectHooks;
  #standing: Standing = "unapproved";
  /** Set while the approval dialog is open. */
  asking: Promise<void> | undefined;

  constructor(app: App, ctx: ExtensionContext, ended: AbortSignal) {
    this.#app = app;
    this.#ended = ended;
    this.#found = readProjectHooks(ctx.cwd);
    if (this.#found.files.length === 0) return;
    try {
      this.#standing = standingOf(ctx, this.#found);
    } catch (error) {
      app.notify(ctx, messageOf(error), "error");
    }
    // Not awaited: in RPC mode Pi reads no answer until the session has started.
    if (this.#standing === "unapproved" && this.#canAsk(ctx)) void this.#ask(ctx);
    else this.#report(ctx);
  }

  /** Why no tool may run; empty if they may. */
  get faults(): string[] {
    return this.#allowed || this.#standing === "broken" ? this.#found.faults : [];
  }

  get runnable(): Hook[] {
    return this.#allowed ? this.#found.hooks : [];
  }

  get summary(): string {
    const { files, hooks } = this.#found;
    if (files.length === 0) return "none";
    if (this.asking) return "waiting for your approval";
    if (this.faults.length > 0) return `blocking every tool: ${this.faults.join(" ")}`;
    if (!this.#allowed) return `skipped: ${WHY[this.#standing]}`;
    return `${plural(hooks.length, "hook")} on, from ${files.join(" and ")} (${WHY[this.#standing]})`;
  }

  /** Asks again where the answer is the user's to change, then shows where things stand. */
  async review(ctx: ExtensionContext): Promise<void> {
    if (this.#canAsk(ctx)) await (this.asking ?? this.#ask(ctx));
    if (this.#ended.aborted) return;
    const list = this.#found.hooks.length > 0 ? listHooks(this.#found) : [];
    this.#app.notify(ctx, [`Hooks: ${this.summary}`, ...list].join("\n"));
  }

  get #allowed(): boolean {
    return this.#standing === "trusted" || this.#standing === "approved";
  }

  #canAsk(ctx: ExtensionContext): boolean {
    return ctx.hasUI && this.#found.hooks.length > 0 && !["trusted", "untrusted"].includes(this.#standing);
  }

  #ask(ctx: ExtensionContext): Promise<void> {
    this.asking = askApproval(ctx, this.#found, this.#ended)
      .then(async (approved) => {
        if (approved === undefined || this.#ended.aborted) return;
        this.#standing = approved ? "approved" : "declined";
        await rememberAnswer(ctx.cwd, this.#found, approved);
      })
      .catch((error) => this.#tell(ctx, `Your answer holds for this session only: ${messageOf(error)}`))
      .then(() => {
        this.asking = undefined;
        this.#report(ctx);
      });
    return this.asking;
  }

  #report(ctx: ExtensionContext): void {
    const { files, hooks, faults, warnings } = this.#found;
    for (const warning of warnings) this.#tell(ctx, `Skipped ${warning}`);
    if (this.faults.length > 0) {
      this.#tell(ctx, ["Every tool is blocked until you correct this and /reload:", ...faults].join("\n"), "error");
    } else if (!this.#allowed && hooks.length + faults.length > 0) {
      const why = hooks.length > 0 ? [`${WHY[this.#standing]}.`, ...faults] : faults;
      this.#tell(ctx, `Skipped the hooks in ${files.join(" and ")}: ${why.join("\n")}`);
    }
  }

  /** A context that has outlived its session throws when touched. */
  #tell(ctx: ExtensionContext, text: string, level: "warning" | "error" = "warning"): void {
    if (!this.#ended.aborted) this.#app.notify(ctx, text, level);
  }
}
