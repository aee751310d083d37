import type { App } from "../../persistence/app.ts";

export function registerHooks(_app: App): void {}
