import type { App } from "../../persistence/app.ts";

export function registerAccounts(_app: App): void {}
