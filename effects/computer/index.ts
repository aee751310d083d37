import type { App } from "../../persistence/app.ts";

export function registerComputer(_app: App): void {}
