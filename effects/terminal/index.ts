import type { App, TerminalServices } from "../api.ts";
import { isFast } from "../costs/fast-mode.ts";
import { Ledger } from "../pi/ledger.ts";
import { recordReceipts } from "./receipts.ts";

export function terminalEffects(app: App): { services: TerminalServices } {
  const ledger = new Ledger();
  app.pi.on("session_tree", () => ledger.forget());
  return {
    services: {
      isFast,
      figures: (ctx) => ledger.read(ctx),
      recordReceipts: (requests) => recordReceipts(app, requests, ledger),
    },
  };
}
