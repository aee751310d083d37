import { matchesKey } from "@earendil-works/pi-tui";
import { keysOf } from "../../persistence/settings/keys.ts";
import type { Hint } from "../components/panel.ts";

type Binding = string | string[];

export type PanelKeys = Record<"promote" | "reviewStart" | "reviewEnd" | "reviewConfirm", Binding>;

export function isBound(data: string, binding: Binding): boolean {
  return keysOf(binding).some((key) => matchesKey(data, key));
}

/** None if the user has unbound the action. */
export function hintFor(binding: Binding, action: string): Hint[] {
  return keysOf(binding)
    .slice(0, 1)
    .map((key) => [key, action]);
}
