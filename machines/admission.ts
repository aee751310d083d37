import type { Condition } from "./workflow.ts";
import { declared, type Unstamped, type WorkflowName, type World } from "./world.ts";

// Whether an event is allowed now. A refused event changes nothing, and the user is told why.

function imposedOn(subject: WorkflowName, condition: Condition, world: World): string | undefined {
  for (const [name, { imposes }] of declared) {
    const imposed = (name !== subject && imposes?.(world[name])) || undefined;
    if (imposed?.conditions.includes(condition)) return imposed.reason;
  }
  return undefined;
}

/** Why `event` is refused now, or null. */
export function refusalOf(world: World, event: Unstamped): string | null {
  for (const [name, { refuses, excludedBy }] of declared) {
    let refusal = refuses?.(world[name], event);
    for (const condition of excludedBy?.[event.type] ?? []) refusal ||= imposedOn(name, condition, world);
    if (refusal) return refusal;
  }
  return null;
}
