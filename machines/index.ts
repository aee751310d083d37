// `pi-statecraft/machines`: the charts and the pure function that drives them. None of it needs Pi.

export { refusalOf } from "./admission.ts";
export { type Step, step } from "./orchestrator.ts";
export { statusOf } from "./status.ts";
export {
  type ChartName,
  chartNames,
  charts,
  type Effect,
  type Effects,
  initialWorld,
  type Status,
  type World,
  type WorldEvent,
} from "./world.ts";
