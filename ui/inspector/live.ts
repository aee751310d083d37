import { spawn } from "node:child_process";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Workflows } from "../../effects/api.ts";
import { chartsOf } from "../../persistence/record.ts";
import { replay } from "./history.ts";
import { type Served, serve } from "./server.ts";
import { Timeline } from "./timeline.ts";

/** Serves this session: what its branch has saved, and every event from now on. */
export async function inspectSession(workflows: Workflows, ctx: ExtensionContext): Promise<Served> {
  const timeline = new Timeline();
  const load = ({ sessionManager }: ExtensionContext): void =>
    replay(timeline, sessionManager.getEntries(), sessionManager.getLeafId());

  const title = ctx.sessionManager.getSessionName() ?? ctx.cwd;
  const served = await serve({ mode: "live", title, timeline });
  // An open page must never be what keeps Pi from exiting.
  served.server.unref().on("connection", (socket) => socket.unref());

  load(workflows.scope().ctx);
  timeline.add({ type: "inspector.opened", at: Date.now() }, [], chartsOf(workflows.world()));
  const unsubscribe = workflows.subscribe((current, { event, effects }) => {
    // `/tree` has moved to a branch with another past.
    if (event.type === "restored") load(current);
    timeline.add(event, effects, chartsOf(workflows.world()));
  });
  served.server.on("close", unsubscribe);
  return served;
}

/** Pi has such a helper, but does not export it. The address is shown anyway, so a failure needs no word. */
export function openInBrowser(url: string): void {
  const launchers: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };
  const [command = "xdg-open", ...args] = launchers[process.platform] ?? [];
  spawn(command, [...args, url], { stdio: "ignore", detached: true, cwd: "/" })
    .on("error", () => {})
    .unref();
}
