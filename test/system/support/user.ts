import { expect } from "vitest";

const DIALOGS = ["confirm", "select", "input"];

/** A person at an RPC client. An answer is a value, or a function of the dialog; undefined cancels. */
export function userOf(rpc) {
  const answered = new Set();
  const open = ({ method, id }) => DIALOGS.includes(method) && !answered.has(id);
  async function answer(answers) {
    for (const given of answers) {
      const dialog = await rpc.waitFor(open);
      answered.add(dialog.id);
      const value = typeof given === "function" ? await given(dialog) : given;
      const reply = value === undefined ? { cancelled: true } : { value, confirmed: value };
      rpc.write({ type: "extension_ui_response", id: dialog.id, ...reply });
    }
  }
  return {
    ...rpc,
    dialogs: () => rpc.events.filter(({ method }) => DIALOGS.includes(method)),
    /** Runs a command, and gives its notices. */
    async command(text, ...answers) {
      const before = rpc.notices().length;
      await Promise.all([rpc.type(text), answer(answers)]);
      return rpc.notices().slice(before).join("\n");
    },
    /** Runs a prompt, and gives the last message. */
    async prompt(text, ...answers) {
      const settled = () => rpc.events.filter(({ type }) => type === "agent_settled").length;
      const before = settled();
      expect(await rpc.type(text)).toMatchObject({ success: true });
      await answer(answers);
      await expect.poll(settled).toBeGreaterThan(before);
      return rpc.events.findLast(({ type }) => type === "message_end").message;
    },
  };
}
