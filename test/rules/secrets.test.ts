import { expect, test } from "vitest";
import { redactSecrets } from "../../machines/rules/secrets.ts";

const filler = "a1B2".repeat(6);

test.each([
  [`key ghp_${filler}.`, "key [redacted]."],
  [`Authorization: Bearer ${filler}`, "Authorization: Bearer [redacted]"],
  ["postgres://app:hunter2@db/shop", "postgres://app:[redacted]@db/shop"],
  ['"password": "correct-horse"', '"password": "[redacted]"'],
  ["**API key:** `abc123def456`", "**API key:** `[redacted]`"],
  ["The password is `hunter2x`", "The password is `[redacted]`"],
  ["DB_PASS=swordfish", "DB_PASS=[redacted]"],
  ["DB_PASSWORD=swordfish", "DB_PASSWORD=[redacted]"],
  [`-----BEGIN RSA PRIVATE KEY-----\n${filler}\n-----END RSA PRIVATE KEY-----\nafter`, "[redacted]\nafter"],
])("a secret is redacted (%#)", (text, redacted) => {
  expect(redactSecrets(text)).toBe(redacted);
});

test.each([
  "token: string",
  "API_KEY=$OPENAI_KEY",
  "const token = readToken(file)",
  "commit 0123456789abcdef0123456789abcdef01234567",
  "task-list-rendering-component",
])("%j is left alone", (text) => {
  expect(redactSecrets(text)).toBe(text);
});
