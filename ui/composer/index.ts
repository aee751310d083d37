import type { App } from "../../persistence/app.ts";

export function registerComposer(_app: App): void {}
