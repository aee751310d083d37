import { type TArray, type TString, Type } from "typebox";
import { type EnvironmentOverride, switchedOffBy, toggle } from "./fields.ts";

/** The names under which `guard.rules` overrides a built-in rule. `tsc` holds the guard's policy to this list. */
const RULE_IDS = [
  "force-push",
  "hard-reset",
  "forced-clean",
  "kill-by-port",
  "broad-delete",
  "disk",
  "secret-store",
  "secret-file",
  "environment",
  "possible-secret",
  "secret-copy",
  "push",
  "publish",
  "in-place-edit",
  "privilege",
  "permissions",
  "recursive-delete",
  "git-discard",
  "git-drop",
  "kill-by-name",
  "remote-code",
  "infrastructure",
  "database",
  "system",
  "own-settings",
  "powershell",
  "unreadable",
] as const;
export type RuleId = (typeof RULE_IDS)[number];

const VERDICTS = ["allow", "confirm", "block"] as const;
export type Verdict = (typeof VERDICTS)[number];

function patterns(description: string): TArray<TString> {
  return Type.Array(Type.String({ minLength: 1 }), { default: [], description });
}

const verdict = Type.Optional(Type.Enum(VERDICTS));

export const guardSettings = {
  guard: Type.Object({
    enabled: toggle("Block or confirm dangerous commands and reads of secrets"),
    timeoutSeconds: Type.Integer({
      default: 120,
      minimum: 1,
      maximum: 86_400,
      description: "Seconds that a confirmation waits during a goal or burst before it counts as No",
    }),
    rules: Type.Unsafe<Partial<Record<RuleId, Verdict>>>(
      Type.Object(Object.fromEntries(RULE_IDS.map((id) => [id, verdict])), {
        default: {},
        additionalProperties: false,
        description: 'Another verdict for a built-in rule, such as {"in-place-edit": "allow"}',
      }),
    ),
    allow: patterns('Commands that need no confirmation, word for word, such as "rm -rf dist"'),
    confirm: patterns('More commands to confirm, such as "make deploy"'),
    block: patterns('More commands to block, such as "terraform apply"'),
  }),
};

export const guardEnvironment: EnvironmentOverride[] = [
  switchedOffBy("PI_KICKY_GLUE_NO_DANGEROUS_BASH", "guard.enabled"),
];
