import type { App } from "../../effects/api.ts";
import { Ledger } from "../../persistence/ledger.ts";
import { registerCacheWarming } from "../commands/cache-warming.ts";
import { registerCodexFast } from "../commands/codex-fast.ts";
import { registerNotification } from "../commands/notification.ts";
import { registerSessionCommands } from "../commands/session.ts";
import { registerAttention } from "./attention.ts";
import { watchRequests } from "./ending.ts";
import { registerFooter } from "./footer.ts";
import { registerMasthead } from "./masthead.ts";
import { registerReceipts } from "./receipts.ts";
import { registerTheme } from "./theme.ts";

export function registerTerminal(app: App): void {
  const ledger = new Ledger();
  app.pi.on("session_tree", () => ledger.forget());
  const requests = watchRequests(app);

  registerTheme(app);
  registerMasthead(app, registerFooter(app, ledger));
  registerReceipts(app, requests, ledger);
  registerAttention(app, requests);
  registerNotification(app);
  registerCodexFast(app);
  registerSessionCommands(app);
  registerCacheWarming(app);
}
