import type { PlanChoice } from "../../machines/plan/chart.ts";

export type Choice = PlanChoice | "keep";

/** In order. The first is the default. */
export const CHOICES: { choice: Choice; label: string }[] = [
  { choice: "keep", label: "Keep planning" },
  { choice: "implement", label: "Implement now" },
  { choice: "goal", label: "Run as a goal" },
  { choice: "fresh", label: "Run as a goal in a fresh session" },
  { choice: "save", label: "Save only" },
];
