import type { AuthEvent, AuthInteraction, AuthPrompt } from "@earendil-works/pi-ai";
import { type ExtensionContext, LoginDialogComponent } from "@earendil-works/pi-coding-agent";
import type { App } from "../api.ts";

export class Cancelled extends Error {}

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new Cancelled();
  return answer;
}

/** Asks only when there is more than one option. */
export async function pick<T>(
  ctx: ExtensionContext,
  title: string,
  options: readonly T[],
  label: (option: T) => string,
): Promise<T> {
  const labels = options.map(label);
  return answered(options[labels.length === 1 ? 0 : labels.indexOf(answered(await ctx.ui.select(title, labels)))]);
}

export async function input(ctx: ExtensionContext, title: string, placeholder?: string): Promise<string> {
  return answered(await ctx.ui.input(title, placeholder)).trim();
}

type TextPrompt = Exclude<AuthPrompt, { type: "select" }>;

/** `ask` gives undefined when the user cancels. */
function prompter(ctx: ExtensionContext, ask: (prompt: TextPrompt) => Promise<string | undefined>) {
  return async (prompt: AuthPrompt): Promise<string> => {
    if (prompt.type === "select") return (await pick(ctx, prompt.message, prompt.options, ({ label }) => label)).id;
    // A flow withdraws its question when the browser answers first.
    const withdrawn = new Promise<undefined>((resolve) =>
      prompt.signal?.addEventListener("abort", () => resolve(undefined)),
    );
    const answer = answered(await Promise.race([ask(prompt), withdrawn])).trim();
    // With a blank key Pi would use the one in the environment.
    if (prompt.type === "secret" && !answer) throw new Error("The key is empty, so no account was added.");
    return answer;
  };
}

function describe(event: AuthEvent): string {
  if (event.type === "auth_url") return `Open ${event.url}\n${event.instructions ?? ""}`.trim();
  if (event.type === "device_code") return `Open ${event.verificationUri} and enter the code ${event.userCode}`;
  return [event.message, ...(event.type === "info" ? (event.links ?? []) : []).map(({ url }) => url)].join("\n");
}

function show(dialog: LoginDialogComponent, event: AuthEvent): void {
  if (event.type === "auth_url") dialog.showAuth(event.url, event.instructions);
  else if (event.type === "device_code") {
    dialog.showDeviceCode(event);
    dialog.showWaiting("Waiting for the login…");
  } else dialog.showProgress(describe(event));
}

/** Runs a provider's login flow in Pi's own login dialog, or over RPC in plain dialogs and notices. */
export async function withLoginDialog<T>(
  app: App,
  ctx: ExtensionContext,
  title: string,
  login: (interaction: AuthInteraction) => Promise<T>,
): Promise<T> {
  if (ctx.mode !== "tui") {
    return login({
      prompt: prompter(ctx, ({ message, placeholder, signal }) => ctx.ui.input(message, placeholder, { signal })),
      notify: (event) => app.notify(ctx, describe(event)),
    });
  }
  const { promise: shown, resolve } = Promise.withResolvers<{ dialog: LoginDialogComponent; close(): void }>();
  const closed = ctx.ui.custom<void>((tui, _theme, _keys, close) => {
    const dialog = new LoginDialogComponent(tui, title, () => {});
    // Pi mounts the dialog after this returns; a flow's first question must open above it.
    setImmediate(resolve, { dialog, close });
    return dialog;
  });
  const { dialog, close } = await shown;
  try {
    return await login({
      signal: dialog.signal,
      prompt: prompter(ctx, ({ type, message, placeholder }) =>
        type === "manual_code" ? dialog.showManualInput(message) : dialog.showPrompt(message, placeholder),
      ),
      notify: (event) => show(dialog, event),
    });
  } catch (error) {
    throw dialog.signal.aborted ? new Cancelled() : error;
  } finally {
    close();
    await closed;
  }
}
