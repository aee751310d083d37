import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { notify } from "../notify.ts";
import { oneLine, plain } from "../text.ts";
import { type Answer, CUSTOM_LABEL, objection, type Question, toggled } from "./question.ts";

const DONE = "Done";

/** Asks through the dialogs that every RPC client has. Multiple choice reopens the list after each tick. */
export async function askInDialogs(
  ctx: ExtensionContext,
  question: Question,
  signal: AbortSignal | undefined,
): Promise<Answer | undefined> {
  const { options, multiple } = question;
  const previews = options.flatMap(({ label, preview }, at) => (preview ? [`${at + 1}. ${label}\n${preview}`] : []));
  const title = plain([question.text, ...previews].join("\n\n"));
  const box = (ticked: boolean): string => (multiple ? `[${ticked ? "x" : " "}] ` : "");
  let answer: Answer = { chosen: [] };
  let refusedText: string | undefined;

  while (!signal?.aborted) {
    const rows = options.map(({ label, description }, index) => {
      const text = oneLine(description ? `${label} — ${description}` : label);
      return `${box(answer.chosen.includes(index))}${index + 1}. ${text}`;
    });
    const customRow = box(Boolean(answer.custom)) + oneLine(answer.custom ?? CUSTOM_LABEL);
    const choice = await ctx.ui.select(title, [...rows, customRow, ...(multiple ? [DONE] : [])], { signal });
    if (choice === undefined) break;

    let next = answer;
    if (rows.includes(choice)) next = toggled(answer, rows.indexOf(choice));
    else if (choice === customRow) {
      // Only the editor dialog can hand text back, and only the input dialog closes on an abort.
      const prompt = plain(question.text);
      const typed = await (refusedText
        ? Promise.race([ctx.ui.editor(prompt, refusedText), aborted(signal)])
        : ctx.ui.input(prompt, answer.custom, { signal }));
      if (typed === undefined) continue;
      next = { ...answer, custom: typed.trim() || undefined };
    } else if (choice !== DONE) throw new Error(`The client answered "${choice}", which is not one of the choices.`);

    const finished = !multiple || choice === DONE;
    const problem = objection(question, next, finished);
    if (choice === customRow) refusedText = problem && next.custom;
    if (problem) notify(ctx, problem, "warning");
    else if (finished) return next;
    else answer = next;
  }
  return undefined;
}

function aborted(signal: AbortSignal | undefined): Promise<undefined> {
  return new Promise((resolve) => signal?.addEventListener("abort", () => resolve(undefined), { once: true }));
}
