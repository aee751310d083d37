import { once } from "node:events";
import { say } from "../scripted/script.ts";
import { spawnWindow, startDesktop, startKeychain } from "../scripted/services.ts";
import { ANSWER } from "./feature-list.ts";
import { benchFeatures, type Feature } from "./features.ts";
import type { Bench, Exchange } from "./pi.ts";

const KEY = "work-key";

/** The features that need a keychain or a display, on private ones. */
export async function benchSystem(): Promise<void> {
  const [keychain, desktop] = await Promise.all([startKeychain(), startDesktop()]);
  const window = spawnWindow(desktop, "Form");

  async function addAccount({ env, run }: Bench): Promise<void> {
    if (env.DBUS_SESSION_BUS_ADDRESS) return;
    Object.assign(env, keychain.env);
    await run({ mode: "rpc", bare: false }, [
      ["/account add scripted work", "Saved account", { shows: "", keys: [], value: KEY }],
    ]);
  }
  const onDesktop = ({ env }: Bench): void => void Object.assign(env, desktop.env);
  const observe: Exchange = ["/computer observe Form", "Street"];

  const features: Feature[] = [
    { name: "Bare Pi: a prompt", bare: true, exchanges: [["Hi", ANSWER]], steps: [say(ANSWER)] },
    {
      name: "`/account use`, then a prompt",
      exchanges: [
        ["/account use work", "uses account"],
        ["Hi", ANSWER],
      ],
      steps: [({ http }) => say(http?.headers.authorization === `Bearer ${KEY}` ? ANSWER : "Another key.")],
      prepare: addAccount,
    },
    { name: "`/computer observe`", exchanges: [observe], prepare: onDesktop },
    {
      name: "That, then a confirmed click",
      exchanges: [observe, ["/computer click 6", "Done", { shows: "Yes", keys: ["Enter"], value: true }]],
      prepare: onDesktop,
    },
  ];
  try {
    await once(window.stdout, "data");
    await benchFeatures("Accounts and computer use", features);
  } finally {
    window.kill();
    await Promise.all([keychain.stop(), desktop.stop()]);
  }
}
