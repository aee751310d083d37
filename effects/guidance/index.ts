import type { App } from "../../persistence/app.ts";

export function registerGuidance(_app: App): void {}
