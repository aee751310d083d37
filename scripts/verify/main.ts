import { explore } from "./explore.ts";
import { report } from "./report.ts";

const { text, exitCode } = report(explore(), process.uptime());
console.log(text);
process.exitCode = exitCode;
