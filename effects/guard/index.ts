import type { App } from "../../persistence/app.ts";

export function registerGuard(_app: App): void {}
