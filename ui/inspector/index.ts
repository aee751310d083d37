import type { App } from "../../effects/api.ts";
import type { Served } from "./server.ts";

export function registerInspector(app: App): void {
  let serving: Promise<Served> | undefined;

  app.command("statecraft inspect", {
    description: "Show the charts live in a browser",
    async run(args, ctx) {
      if (args) throw new Error("/statecraft inspect takes no arguments. To see another session, /resume it first.");
      if (!ctx.hasUI)
        throw new Error("The inspector stops with its session, so it needs Pi's terminal UI or RPC mode.");
      const live = import("./live.ts");
      serving ??= live.then(({ inspectSession }) => inspectSession(app.workflows, ctx));
      const { url, invitation } = await serving.catch((error) => {
        serving = undefined;
        throw error;
      });
      app.notify(ctx, `The inspector runs until this session ends:\n${url}`);
      if (ctx.mode === "tui") (await live).openInBrowser(invitation());
    },
  });

  app.pi.on("session_shutdown", async () => {
    const served = await serving?.catch(() => undefined);
    serving = undefined;
    served?.close();
  });
}
