import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { startApp } from "./effects/app.ts";
import { hideSkills } from "./effects/disabled.ts";
import { allOf } from "./effects/feature.ts";
import { features } from "./features.ts";
import { isSet } from "./persistence/settings/fields.ts";
import { createFrontend } from "./ui/frontend.ts";

export function statecraft(pi: ExtensionAPI): void {
  if (isSet(process.env.PI_STATECRAFT_DISABLE)) hideSkills(pi);
  else startApp(pi, createFrontend(pi), allOf(...features));
}
