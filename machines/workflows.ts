import { aside } from "./aside/workflow.ts";
import { burst } from "./burst/workflow.ts";
import { compaction } from "./compaction/workflow.ts";
import { goal } from "./goal/workflow.ts";
import { handoff } from "./handoff/workflow.ts";
import { plan } from "./plan/workflow.ts";
import { semantic } from "./semantic/workflow.ts";

/** Every workflow, under the name by which it is saved. They hear each event in this order. */
export const workflows = { goal, burst, plan, handoff, compaction, aside, semantic };
