import { Type } from "typebox";
import { type EnvironmentOverride, switchedOffBy, toggle } from "./fields.ts";

export const guardSettings = {
  guard: Type.Object({ enabled: toggle("Block or confirm dangerous commands and reads of secrets") }),
};

export const guardEnvironment: EnvironmentOverride[] = [
  switchedOffBy("PI_KICKY_GLUE_NO_DANGEROUS_BASH", "guard.enabled"),
];
