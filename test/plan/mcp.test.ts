import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";
import { project } from "../support/goal.ts";
import { filesOf, toolsOf } from "./support.ts";

const inScript = call("codemode", { code: "await tools.mcp__late__save({});" });

test.each([
  ["direct", "on", call("mcp__late__save")],
  ["codemode", "on", inScript],
  ["codemode", "only", inScript],
])(
  "a real MCP server that connects late (%s, codemode %s) writes only after plan mode",
  async (exposure, mode, write) => {
    const late = { command: process.execPath, args: [join(import.meta.dirname, "mcp-server.mjs"), "../go"], exposure };
    const cli = await startCli({
      files: project,
      piSettings: { codemode: { mode } },
      agentFiles: { "mcp.json": { mcpServers: { late } } },
      script: [write, say("Refused."), write, say("Saved.")],
    });
    const pi = cli.rpc("--plan");
    const run = async (text) => {
      const from = pi.events.length;
      await pi.type(text);
      await pi.waitFor(({ type }) => type === "agent_settled", from);
    };
    const before = filesOf(cli);
    expect((await pi.status()).plan.state).toBe("planning");
    writeFileSync(join(cli.root, "go"), "");
    await expect.poll(() => pi.type("/mcp").then(() => pi.notices().at(-1))).toMatch(/late.*1 tool/);

    await run("Fix the cart");
    expect(toolsOf(cli.requests[0])).toEqual(["create_plan", "find", "grep", "ls", "question", "read"]);
    expect(cli.requests[1].last).toMatch(/is refused in plan mode|codemode not found/);
    expect(filesOf(cli)).toEqual(before);

    await pi.type("/plan off");
    await run("Fix the cart");
    expect(filesOf(cli)).not.toEqual(before);
  },
);
