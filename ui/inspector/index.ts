import type { App } from "../../persistence/app.ts";

export function registerInspector(_app: App): void {}
