import { Type } from "typebox";
import { toggle } from "./fields.ts";

export const terminalSettings = {
  completionSound: toggle("Ring the terminal bell when work ends or needs you", false),
  ui: Type.Object({
    masthead: toggle("Show the statecraft header"),
    theme: toggle("Use the statecraft theme when you have chosen none"),
    footer: toggle("Show the statecraft footer"),
    goalLine: toggle("Show the goal's state above the editor"),
    editor: toggle("Highlight commands, expand repeated pastes and preview images in the editor"),
    receipts: toggle("Show a receipt when a request settles"),
    title: toggle("Show running, needs you and done in the tab title"),
    question: toggle("Give the model the question tool"),
  }),
};
