import { expect } from "vitest";
import { say } from "../../scripts/scripted/script.ts";

/** A step that answers only when the test says so. */
export function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return { step: () => promise, open: resolve };
}

export const hears = (pi, text) => expect.poll(pi.said).toMatch(text);

/** Asks, and waits for the scripted answer, which goes ahead of the script's other steps. */
export async function asked(pi, command, answer) {
  pi.script.steps.unshift(say(answer));
  await pi.type(command);
  await hears(pi, answer);
  return pi.requests.at(-1);
}

export async function promoted(pi, answer, chat = "btw") {
  await asked(pi, `/${chat} A question?`, answer);
  pi.answers.push(true);
  await pi.type(`/${chat} promote`);
}

/** The promoted answers on the branch, in order. */
export const delivered = (pi) =>
  pi
    .entries()
    .filter(({ message }) => message?.role === "user")
    .flatMap(({ message }) => /<answer>\\n(.*)\\n<\/answer>/.exec(JSON.stringify(message.content))?.[1] ?? []);

export const waiting = async (pi) => (await pi.status()).queue.waiting;
