import { messageOf } from "../machines/rules/errors.ts";
import { packageRoot } from "../persistence/resources.ts";

/** Loads an optional dependency, or says how to get it. */
export async function loadOptional<T>(name: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    throw new Error(
      `The optional package ${name} could not be loaded. Run "npm install --include=optional" in ` +
        `${packageRoot}, then restart Pi.\nCause: ${messageOf(error).split("\n", 1)[0]}`,
    );
  }
}
