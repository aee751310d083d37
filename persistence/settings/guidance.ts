import { Type } from "typebox";
import { type EnvironmentOverride, toggle } from "./fields.ts";

export const guidanceSettings = {
  hooks: Type.Object({ enabled: toggle("Run the project's hooks, once it is trusted or they are approved") }),
};

export const guidanceEnvironment: EnvironmentOverride[] = [];
