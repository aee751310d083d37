import { Type } from "typebox";
import { count, type EnvironmentOverride, switchedOffBy, toggle } from "./fields.ts";

export const guidanceSettings = {
  hooks: Type.Object({ enabled: toggle("Run the project's hooks, once it is trusted or they are approved") }),
  reminders: Type.Object({
    readFully: toggle("Remind the model to read whole files after repeated searches"),
    searchThreshold: count("How many searches in a row bring that reminder", 2),
    rereadEdits: toggle("Remind the model to reread the code it edits"),
  }),
  pointers: Type.Object({
    enabled: toggle("Tell the model where to look when a prompt mentions a keyword"),
    keywords: Type.Record(Type.String(), Type.String(), {
      default: {},
      description: 'What to tell the model, by keyword. "Pi" is built in; an empty text removes it',
    }),
  }),
};

export const guidanceEnvironment: EnvironmentOverride[] = [
  switchedOffBy("PI_KICKY_GLUE_NO_READ_FULLY", "reminders.readFully"),
  switchedOffBy("PI_KICKY_GLUE_NO_CODE_PRIDE", "reminders.rereadEdits"),
  switchedOffBy("PI_KICKY_GLUE_NO_CONTEXT", "pointers.enabled"),
  {
    variable: "PI_KICKY_GLUE_READ_THRESHOLD",
    setting: "reminders.searchThreshold",
    read: (value) => (Number.isNaN(Number(value)) ? value : Number(value)),
  },
];
