import { join } from "node:path";
import { Check, Errors } from "typebox/value";
import { messageOf } from "../../machines/rules/errors.ts";
import { isObject, type JsonObject, parseEditedObject, readJsonObject, updateJsonObject } from "../files.ts";
import { environmentOverrides, type SettingField, type Settings, settingFields } from "./schema.ts";

/** The keys that are also read from a KillerOS user's file. */
const KILLEROS_KEYS = /^(autoCompaction\.|handoffMaxTokens$|completionSound$)/;

export interface EffectiveSetting extends SettingField {
  value: unknown;
  /** A file's path, an environment variable's name, or "default". */
  source: string;
}

/** `statecraft.json` in Pi's agent folder, with the environment above it and `killeros.json` and defaults below. */
export class SettingsStore {
  readonly path: string;
  readonly #killerosPath: string;
  current!: Settings;
  effective: EffectiveSetting[] = [];
  /** One sentence for each bad file or value. A bad value is replaced by its default in memory only. */
  problems: string[] = [];

  constructor(agentDir: string) {
    this.path = join(agentDir, "statecraft.json");
    this.#killerosPath = join(agentDir, "killeros.json");
    this.#load();
  }

  /** Saves one setting. Throws, leaving the file alone, if the file or that setting's stored value is bad. */
  async set(path: string, value: unknown): Promise<void> {
    const field = settingFields.find((candidate) => candidate.path === path);
    if (!field) throw new Error(`There is no setting named ${path}.`);
    checked(field, value);
    await updateJsonObject(this.path, (json) => {
      try {
        checked(field, valueAt(json, path));
      } catch (error) {
        throw new Error(`${this.path} was left as it is: ${messageOf(error)} Correct it there first.`);
      }
      putAt(json, path, value);
    });
    this.#load();
  }

  #load(): void {
    const problems = new Set<string>();
    const read = (path: string): JsonObject => {
      try {
        return readJsonObject(path, parseEditedObject);
      } catch (error) {
        problems.add(`${messageOf(error)} Its settings are not in force.`);
        return {};
      }
    };
    const ours = read(this.path);
    const killeros = read(this.#killerosPath);
    for (const problem of unknownKeys(ours, "")) problems.add(`${this.path}: ${problem}. It is ignored.`);

    const resolve = (field: SettingField): EffectiveSetting => {
      const sources: [string, () => unknown][] = environmentOverrides
        .filter(({ setting, variable }) => setting === field.path && process.env[variable])
        .map((override) => [override.variable, () => override.read(process.env[override.variable] ?? "")]);
      sources.push([this.path, () => valueAt(ours, field.path)]);
      if (KILLEROS_KEYS.test(field.path)) sources.push([this.#killerosPath, () => valueAt(killeros, field.path)]);
      for (const [source, lookUp] of sources) {
        try {
          const value = checked(field, lookUp());
          if (value !== undefined) return { ...field, value, source };
        } catch (error) {
          problems.add(`${source}: ${messageOf(error)} It is ignored.`);
        }
      }
      return { ...field, value: field.schema.default, source: "default" };
    };

    this.effective = settingFields.map(resolve);
    const current: JsonObject = {};
    for (const { path, value } of this.effective) putAt(current, path, value);
    this.current = current as Settings;
    this.problems = [...problems];
  }
}

function checked({ path, schema }: SettingField, value: unknown): unknown {
  if (value === undefined || Check(schema, value)) return value;
  const [first] = Errors(schema, value);
  const rule = first && ruleBroken(first, schema.description);
  throw new Error(
    `${path}${first?.instancePath.replaceAll("/", ".")} ${rule}; found ${JSON.stringify(value).slice(0, 80)}.`,
  );
}

/** TypeBox's own words, except where they do not say what would be right. */
function ruleBroken(error: ReturnType<typeof Errors>[number], description: unknown): string {
  if (error.keyword === "pattern") return `is not accepted (${description})`;
  if (error.keyword === "enum") return `must be one of ${error.params.allowedValues.join(", ")}`;
  return error.keyword === "boolean" ? "is not a known name" : error.message;
}

/** A misspelt key would otherwise leave its setting at the default without a word. */
function unknownKeys(group: JsonObject, prefix: string): string[] {
  return Object.entries(group).flatMap(([name, value]) => {
    const path = prefix + name;
    if (name.includes(".")) return [`"${name}" must be written as nested objects`];
    if (name.startsWith("$") || settingFields.some((field) => field.path === path)) return [];
    if (!settingFields.some((field) => field.path.startsWith(`${path}.`))) return [`${path} is not a setting`];
    return isObject(value) ? unknownKeys(value, `${path}.`) : [];
  });
}

function valueAt(json: JsonObject, path: string): unknown {
  const names = path.split(".");
  return names.reduce<unknown>((group, name, depth) => {
    if (group === undefined) return undefined;
    if (!isObject(group)) throw new Error(`${names.slice(0, depth).join(".")} must be an object.`);
    return group[name];
  }, json);
}

function putAt(json: JsonObject, path: string, value: unknown): void {
  const [name = "", ...rest] = path.split(".");
  if (rest.length === 0) {
    json[name] = value;
    return;
  }
  json[name] ??= {};
  putAt(json[name] as JsonObject, rest.join("."), value);
}
