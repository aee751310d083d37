import { startApp } from "../../effects/app.ts";
import { allOf } from "../../effects/feature.ts";
import { features } from "../../extension.ts";
import { frontend } from "../../ui/frontend.ts";

/** For `startHost`: the extension with these lines at the end of its list of features. */
export const withFeatures =
  (...more) =>
  (pi) =>
    startApp(pi, frontend, allOf(...features, ...more));
