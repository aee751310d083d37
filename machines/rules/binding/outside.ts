// Commands that may reach beyond the project: a database, a paid service, a deployment. Naming one is not enough.
import type { Mention } from "./mentions.ts";
import { either, setOf } from "./patterns.ts";

const IN_NAME = setOf(`
  e2e integration smoke live prod production staging load loadtest stress soak chaos canary remote cloud online
  acceptance playwright cypress
`);
const IN_SENTENCE = new RegExp(
  `\\b${either(
    /prod|production|staging|live|creds|credentials|vpn|e2e|end-to-end|(?:integration|smoke|load) (?:test|suite)s?/,
    /(?:real|shared|remote|external|paid) (?:\w+ )?(?:database|db|api|server|service|account|card|e-?mail|money|cluster|bucket)s?/,
    /costs? (?:money|\$?\d+)|charges|wipes|truncates|deploys|sends (?:\w+ )?(?:e-?mails?|sms)|dangerous|destructive/,
  )}\\b`,
  "i",
);
/** `-m "not integration"` and `--ignore tests/e2e` keep those tests out. */
const LEFT_OUT = /(?:\bnot |--(?:ignore|exclude|skip|deselect)[= ])\S+/g;

export function mayReachOutside(command: string, { lead, rest }: Mention): boolean {
  const parts = command
    .replace(LEFT_OUT, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return parts.some((part) => IN_NAME.has(part)) || IN_SENTENCE.test(`${lead} ${rest}`);
}
