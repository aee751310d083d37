import { type Static, type TObject, type TSchema, Type } from "typebox";
import type { EnvironmentOverride } from "./fields.ts";
import { guardEnvironment, guardSettings } from "./guard.ts";
import { guidanceEnvironment, guidanceSettings } from "./guidance.ts";
import { keySettings } from "./keys.ts";
import { modeSettings } from "./modes.ts";
import { terminalSettings } from "./terminal.ts";
import { workflowSettings } from "./workflows.ts";

export const SettingsSchema = Type.Object({
  ...workflowSettings,
  ...guardSettings,
  ...guidanceSettings,
  ...terminalSettings,
  ...modeSettings,
  ...keySettings,
});
export type Settings = Static<typeof SettingsSchema>;

export const environmentOverrides: EnvironmentOverride[] = [...guardEnvironment, ...guidanceEnvironment];

export interface SettingField {
  /** Dotted, as in `goal.autoResume`. */
  path: string;
  schema: TSchema & { default: unknown; description: string };
}

function fieldsOf(group: TObject, prefix: string): SettingField[] {
  return Object.entries(group.properties).flatMap(([name, schema]) =>
    "default" in schema
      ? [{ path: prefix + name, schema: schema as SettingField["schema"] }]
      : fieldsOf(schema as TObject, `${prefix}${name}.`),
  );
}

export const settingFields: SettingField[] = fieldsOf(SettingsSchema, "");
