import type { App, TerminalServices } from "../../effects/api.ts";
import { registerAttention } from "./attention.ts";
import { watchRequests } from "./ending.ts";
import { registerFooter } from "./footer.ts";
import { registerMasthead } from "./masthead.ts";
import { showReceipts } from "./receipts.ts";
import { registerTheme } from "./theme.ts";

export function registerTerminal(app: App, services: TerminalServices): void {
  const requests = watchRequests(app);

  registerTheme(app);
  registerMasthead(app, registerFooter(app, services));
  services.recordReceipts(requests);
  showReceipts(app);
  registerAttention(app, requests);
}
