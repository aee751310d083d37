import { type TArray, type TString, Type } from "typebox";
import { POLICY, type RuleId, type Verdict } from "../../effects/guard/rules/policy.ts";
import { type EnvironmentOverride, switchedOffBy, toggle } from "./fields.ts";

function patterns(description: string): TArray<TString> {
  return Type.Array(Type.String({ minLength: 1 }), { default: [], description });
}

const verdict = Type.Optional(Type.Enum(["allow", "confirm", "block"]));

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
      Type.Object(Object.fromEntries(Object.keys(POLICY).map((id) => [id, verdict])), {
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
