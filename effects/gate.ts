import type { ToolDefinition, ToolInfo } from "@earendil-works/pi-coding-agent";
import type { Unstamped, World } from "../machines/world.ts";
import { modelText } from "../persistence/resources.ts";
import type { App } from "./api.ts";

// The deny-by-default gate of the modes that limit the model's tools. Other tools are hidden rather than deactivated,
// so leaving has nothing to bring back, and a call to one is refused with a reason instead of "not found".

/** Where a tool comes from. MCP tools and codemode call themselves built in too, so only the path tells. */
type Origin = "pi" | "ours" | "other";

interface Lock {
  /** The file of its texts for the model. */
  name: string;
  isOn(world: World): boolean;
  /** The event that ends the mode. */
  leave: Unstamped;
  admits(tool: string, origin: Origin, nested: boolean): boolean;
  /** The tools that exist for this mode alone. The first has `prepareLoadout`. */
  tools: [string, ...string[]];
  /** Other tools to switch on or off for the mode, and back afterwards. */
  switches?(world: World, on: boolean): Record<string, boolean>;
  /** Registers `tools`, when they are first needed. */
  load?(): Promise<unknown>;
}

export interface Gate {
  /** Call this after `app.tool` for the lock's tools. */
  add(lock: Lock): void;
  /** Makes the active tools agree with the charts. */
  sync(): Promise<void>;
  isLocked(): boolean;
  /** Ends any other mode than the one named. */
  leaveAllBut(name: string): void;
  originOf(tool: string): Origin;
  prepareLoadout: NonNullable<ToolDefinition["prepareLoadout"]>;
}

const gates = new WeakMap<App, Gate>();

/** The modes share one, since they share the effect `syncTools`. */
export function gateOf(app: App): Gate {
  const gate = gates.get(app) ?? createGate(app);
  gates.set(app, gate);
  return gate;
}

function createGate({ pi, workflows }: App): Gate {
  const locks: Lock[] = [];
  const current = (): Lock | undefined => locks.find((lock) => lock.isOn(workflows.world()));
  /** The lock under which the model wrote its latest response. An approval does not free the calls beside it. */
  let answeredUnder: Lock | undefined;
  /** What this process has switched. A branch from before the mode does not know. */
  const switched = new Map<Lock, Record<string, boolean>>();

  function originOf(name: string, all: ToolInfo[] = pi.getAllTools()): Origin {
    const path = all.find((tool) => tool.name === name)?.sourceInfo.path;
    if (path === `builtin:${name}`) return "pi";
    // Pi does not tell an extension its own path, but it tells that of its commands.
    const ours = pi.getCommands().find((command) => command.source === "extension" && command.name === "statecraft");
    return path !== undefined && path === ours?.sourceInfo.path ? "ours" : "other";
  }

  function syncLock(lock: Lock): void {
    const on = lock.isOn(workflows.world());
    const active = new Set(pi.getActiveTools());
    const wanted = lock.switches?.(workflows.world(), on) ?? {};
    const cameBack = on && Object.entries(wanted).some(([name, inMode]) => !inMode && active.has(name));
    if ((active.has(lock.tools[0]) === on && !cameBack) || originOf(lock.tools[0]) !== "ours") return;
    const switches = { ...switched.get(lock), ...wanted };
    switched.set(lock, on ? switches : {});
    for (const [name, inMode] of [...Object.entries(switches), ...lock.tools.map((name) => [name, true] as const)]) {
      if (inMode === on) active.add(name);
      else active.delete(name);
    }
    pi.setActiveTools([...active]);
  }

  async function sync(): Promise<void> {
    const { signal } = workflows.scope();
    const loading = current()?.load?.();
    if (loading) await loading;
    if (!signal.aborted) locks.forEach(syncLock);
  }

  pi.on("turn_start", () => {
    answeredUnder = current();
    // An MCP server switches codemode on whenever it connects.
    if (answeredUnder) syncLock(answeredUnder);
  });
  // If this throws, Pi refuses the call.
  pi.on("tool_call", ({ toolName: tool, parentToolCallId }) => {
    const lock = current() ?? answeredUnder;
    if (!lock || lock.admits(tool, originOf(tool), parentToolCallId !== undefined)) return;
    return { block: true, reason: modelText(`${lock.name}#refused`, { tool }) };
  });
  // Pi restores the tools of the branch's last request, and the mode may have changed since.
  pi.on("session_tree", sync);
  pi.on("before_agent_start", sync);

  return {
    sync,
    originOf,
    isLocked: () => current() !== undefined,
    leaveAllBut(name) {
      for (const lock of locks) if (lock.name !== name) workflows.send(lock.leave);
    },
    add(lock) {
      locks.push(lock);
      pi.on("session_start", sync);
    },
    // Of all tools, since a request that is on its way may still hold one that has just been switched off.
    prepareLoadout() {
      const [lock, all] = [current(), pi.getAllTools()];
      const refused = all.filter(({ name }) => lock && !lock.admits(name, originOf(name, all), false));
      return { hiddenDeclarations: refused.map(({ name }) => name) };
    },
  };
}
