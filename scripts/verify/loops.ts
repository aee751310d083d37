import { type ChartName, chartNames, charts } from "../../machines/world.ts";

/** The workflows that are built on `machines/loop/`, known by their budget. */
export const LOOPS: ChartName[] = chartNames.filter((chart) => "limits" in (charts[chart].config.context ?? {}));

export const isLoop = (chart: string | undefined): boolean => LOOPS.includes(chart as ChartName);
