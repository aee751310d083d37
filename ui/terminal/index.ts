import type { App } from "../../persistence/app.ts";

export function registerTerminal(_app: App): void {}
