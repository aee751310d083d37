import type { KeyId } from "@earendil-works/pi-tui";
import { Type } from "typebox";

const Key = Type.String({
  pattern:
    "^((ctrl|alt|shift|super)\\+)*([!-@\\[-~]|f[1-9]|f1[0-2]|escape|esc|enter|return|tab|space|backspace|delete|insert|home|end|pageUp|pageDown|up|down|left|right)$",
});

function binding(description: string, ...keys: string[]) {
  return Type.Union([Key, Type.Array(Key)], {
    default: keys,
    description: `${description}: a key such as "alt+n", or a list`,
  });
}

export const keySettings = {
  keys: Type.Object({
    goOn: binding("Send one nudge", "ctrl+alt+n", "alt+n"),
    goOnMode: binding("Start or stop a burst", "ctrl+alt+g", "alt+g"),
    promote: binding("Review the side panel's latest answer", "ctrl+r"),
    reviewStart: binding("Go to the start of the answer under review", "home"),
    reviewEnd: binding("Go to the end of the answer under review", "end"),
    reviewConfirm: binding("Send the reviewed answer to the main work", "enter"),
  }),
};

export function keysOf(setting: string | string[]): KeyId[] {
  return [setting].flat() as KeyId[];
}
