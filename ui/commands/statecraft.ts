import type { App } from "../../persistence/app.ts";

export function registerStatecraftCommand(_app: App): void {}
