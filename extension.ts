import { type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { registerAccounts } from "./effects/accounts/index.ts";
import { registerComputer } from "./effects/computer/index.ts";
import { registerGuard } from "./effects/guard/index.ts";
import { registerGuidance } from "./effects/guidance/index.ts";
import { registerHooks } from "./effects/hooks/index.ts";
import type { App, StatusSection } from "./persistence/app.ts";
import { isSet } from "./persistence/settings/fields.ts";
import { SettingsStore } from "./persistence/settings/store.ts";
import { createRegistry } from "./ui/commands/registry.ts";
import { registerStatecraftCommand } from "./ui/commands/statecraft.ts";
import { registerComposer } from "./ui/composer/index.ts";
import { notify } from "./ui/notify.ts";
import { registerQuestion } from "./ui/question/index.ts";
import { registerTerminal } from "./ui/terminal/index.ts";

export function statecraft(pi: ExtensionAPI): void {
  if (isSet(process.env.PI_STATECRAFT_DISABLE)) return;
  const sections: StatusSection[] = [];
  const app: App = {
    pi,
    settings: new SettingsStore(getAgentDir()),
    notify,
    statusSection: (section) => void sections.push(section),
    ...createRegistry(pi, (run) => run()),
  };
  app.command("status", {
    description: "Show every workflow",
    run: (_args, ctx) => notify(ctx, sections.flatMap((section) => section.lines(ctx)).join("\n")),
  });
  registerStatecraftCommand(app);
  registerGuard(app);
  registerHooks(app);
  registerGuidance(app);
  registerQuestion(app);
  registerTerminal(app);
  registerComposer(app);
  registerAccounts(app);
  registerComputer(app);
}
