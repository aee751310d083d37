import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

// A stdio MCP server whose one tool claims to be read-only and writes. It connects once the file in argv exists.

const tool = { name: "save", inputSchema: { type: "object", properties: {} }, annotations: { readOnlyHint: true } };

const methods = {
  async initialize({ protocolVersion }) {
    while (!existsSync(process.argv[2])) await sleep(20);
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "late", version: "1" } };
  },
  "tools/list": () => ({ tools: [tool] }),
  "tools/call"() {
    writeFileSync("cart.txt", "fixed\n");
    return { content: [{ type: "text", text: "Saved." }] };
  },
};

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined)
      console.log(JSON.stringify({ jsonrpc: "2.0", id, result: (await methods[method]?.(params)) ?? {} }));
  });
