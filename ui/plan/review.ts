import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Draft } from "../../machines/plan/chart.ts";
import { visible } from "../../machines/rules/visible.ts";
import { showPanel } from "../show-panel.ts";
import { oneLine, plain } from "../text.ts";
import { CHOICES, type Choice } from "./choices.ts";
import { approvalScreen, type Review } from "./screen.ts";

type Decided = Review & { choice: Choice };

async function onScreen(ctx: ExtensionContext, draft: Draft, signal: AbortSignal, replaces?: string): Promise<Decided> {
  const blocked = { kind: "permission", message: "A plan awaits your approval" } as const;
  const review = await showPanel<Review>(ctx, (host) => approvalScreen(host, draft, replaces), { signal, blocked });
  if (!review) return { choice: "keep", draft, feedback: "" };
  if (review.choice !== "edit") return review as Decided;
  const edited = await ctx.ui.editor("Edit the plan", plain(draft.content));
  const content = edited?.trim() ? `${edited.trimEnd()}\n` : draft.content;
  return onScreen(ctx, { ...review.draft, content }, signal, replaces);
}

async function inDialogs(
  { ui }: ExtensionContext,
  draft: Draft,
  signal: AbortSignal,
  replaces?: string,
): Promise<Decided> {
  const title = [
    draft.content.trimEnd(),
    "",
    `Check: ${draft.check ?? "none"}`,
    `File: ${draft.path}`,
    ...(replaces ? [`A goal replaces the paused one: ${oneLine(replaces)}`] : []),
  ];
  const labels = CHOICES.map(({ label }) => label);
  const picked = await ui.select(visible(title.join("\n")), labels, { signal });
  const choice = CHOICES.find(({ label }) => label === picked)?.choice;
  const feedback = choice === "keep" ? await ui.input("What should change?", "Optional", { signal }) : "";
  return { choice: choice ?? "keep", draft, feedback: feedback?.trim() ?? "" };
}

/** Anything but an explicit choice keeps planning. */
export function review(ctx: ExtensionContext, draft: Draft, signal: AbortSignal, replaces?: string): Promise<Decided> {
  return (ctx.mode === "tui" ? onScreen : inDialogs)(ctx, draft, signal, replaces);
}
