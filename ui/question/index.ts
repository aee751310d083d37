import type { App } from "../../persistence/app.ts";

export function registerQuestion(_app: App): void {}
