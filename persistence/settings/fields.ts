import { type TBoolean, type TInteger, Type } from "typebox";

// Every setting is a schema with a `default` and a `description`; a schema without a default is a group.

export function toggle(description: string, on = true): TBoolean {
  return Type.Boolean({ default: on, description });
}

export function count(description: string, fallback: number, minimum = 1): TInteger {
  return Type.Integer({ default: fallback, minimum, description });
}

/** An environment variable that overrides a setting. `read` returns undefined to leave the setting alone. */
export interface EnvironmentOverride {
  variable: string;
  setting: string;
  read(value: string): unknown;
}

export function isSet(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? "");
}

export function switchedOffBy(variable: string, setting: string): EnvironmentOverride {
  return { variable, setting, read: (value) => (isSet(value) ? false : undefined) };
}
