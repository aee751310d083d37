import { expect, test } from "vitest";
import { initialTransition } from "xstate";
import { chartNames, charts, initialWorld } from "../machines/world.ts";

// `initialWorld()` runs no entry action and takes no eventless transition.
test.each(chartNames)("the %s chart starts as XState would start it", (name) => {
  const [{ value, context }, effects] = initialTransition(charts[name]);
  expect([initialWorld()[name].value, initialWorld()[name].context, []]).toEqual([value, context, effects]);
});
