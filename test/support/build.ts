import { execFileSync } from "node:child_process";

// Tests through the CLI load the bundle, as users do.
export default function build() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
