import { Type } from "typebox";
import { toggle } from "./fields.ts";

export const modeSettings = {
  computer: Type.Object({ tool: toggle("Give the model /computer as a tool; each action is still confirmed", false) }),
};
