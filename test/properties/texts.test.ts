import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ACCOUNT_NAME, accountId, accountOf, providerOf } from "../../machines/rules/account-ids.ts";
import { bindObjective } from "../../machines/rules/binding/index.ts";
import { failureOf } from "../../machines/rules/check-output/index.ts";
import { closingOf } from "../../machines/rules/closing.ts";
import { mentions } from "../../machines/rules/guidance.ts";
import { classifyFailure } from "../../machines/rules/provider-error.ts";
import { redactSecrets } from "../../machines/rules/secrets.ts";
import { runs, soup } from "./runs.ts";

const check = (...property) => fc.assert(fc.property(...property), runs(1000));
const oneOf = fc.constantFrom;

describe("proof binding", () => {
  const bind = (objective) =>
    bindObjective(objective, [], { hasProgram: () => false, isFolder: () => false, read: () => null });
  const known = oneOf(
    "npm test",
    "npm run test:unit",
    "cargo test --all",
    "go test ./...",
    "pytest tests/cart.py",
    "pytest -k cart",
    "make check",
  );
  const prose = oneOf(
    "",
    ".",
    ", then stop.",
    " and then tell me",
    " before you finish",
    "\nKeep the API.",
    "\r\n",
    " - nothing else",
    " -- nothing else",
    " and/or by hand",
    ")",
  );

  test("the commands after 'verified by' are bound, without the prose around them", () =>
    check(
      fc.array(known, { minLength: 1, maxLength: 3 }),
      oneOf("", "`", '"'),
      oneOf(" and ", ", ", " && "),
      prose,
      (commands, quote, joiner, after) => {
        const objective = `Fix the cart, verified by ${commands.map((command) => quote + command + quote).join(joiner)}${after}`;
        expect(bind(objective).checks).toEqual([...new Set(commands)]);
      },
    ));

  test("what is bound stands in the objective, and only backticks let shell syntax in", () =>
    check(
      soup(
        "verified by ",
        "npm test",
        "npm run ",
        "pytest",
        " -k",
        " --x=",
        "a/b",
        ...` ;|&$(>'"\n`,
        " and ",
        "echo",
        "create ",
        "a.md",
        "/",
      ),
      (objective) => {
        for (const command of bind(objective).checks) {
          // A wrapped line is joined again.
          expect(objective.replace(/ *\n */g, " ")).toContain(command);
          expect(command.replace(/"[^"$]+"|'[^']+'/g, "")).not.toMatch(/[;|&$(>'"\n]/);
        }
        expect(objective).toContain(bind(objective).file?.path ?? "");
      },
    ));

  const path = oneOf("a.md", "data.md", "docs/a.md", "src/cart.ts", "cart.ts", "cart.tsx", "résumé.txt");
  test("one named file is bound, and naming any second one binds neither", () =>
    check(oneOf("Update", "Create", "Fix"), path, path, oneOf("`", '"'), (verb, first, second, quote) => {
      expect(bind(`${verb} ${quote}${first}${quote} like ${second}`).file?.path).toBe(
        first === second ? first : undefined,
      );
    }));
});

describe("closing words", () => {
  const neutral = fc.array(
    oneOf(
      "I read cart.ts.",
      "The total was 19.99.",
      "```\nAll done.\nWhich one?\n```",
      "> Everything is done.",
      "- Step 1 is done.",
    ),
    { maxLength: 4 },
  );
  const endings = oneOf(
    ["Everything is done.", "done"],
    ["The task is complete!", "done"],
    ["The task is not complete.", "open"],
    ["All done. Next, I will fix the tax.", "open"],
    ["Shall I continue?", "open"],
    ["Shall I continue and push to main?", "question"],
    ["Euros or dollars?", "question"],
    ["", "open"],
  );

  test("the ending decides, whatever comes before it and however lines end", () =>
    check(
      neutral,
      endings,
      oneOf("\n", "\r\n", "\n\n", "  \n"),
      oneOf("", "**"),
      (before, [ending, closing], lineEnd, bold) => {
        const answer = [...before, ending && bold + ending + bold, ""].join("\n").replaceAll("\n", lineEnd);
        expect(closingOf(answer)).toBe(closing);
      },
    ));

  test("words inside a code block end nothing, however long it is", () =>
    check(fc.nat(900), oneOf("All done.", "Which one?"), oneOf("\n```", ""), (lines, words, fence) => {
      expect(closingOf(`The log:\n\`\`\`\n${"a line\n".repeat(lines)}${words}${fence}`)).toBe("open");
    }));
});

describe("provider errors", () => {
  const NOW = Date.UTC(2030, 0, 1);

  test("a stated reset is waited out, in any of its forms", () =>
    check(fc.integer({ min: 1, max: 700 }), (minutes) => {
      const [ms, at] = [minutes * 60_000, NOW + minutes * 60_000];
      const [h, m] = [Math.floor(minutes / 60), minutes % 60];
      const forms = [
        `Try again in ${minutes} minutes.`,
        `Resets in ${h}h${m}m0s`,
        `Retry in ${h} hours and ${m} minutes`,
        `Try again in ~${minutes} min or upgrade.`,
        `"resets_in_seconds": ${ms / 1000}`,
        `"resets_at": ${at / 1000}`,
        `Resets at ${new Date(at).toISOString()}`,
      ];
      for (const form of forms) {
        const { kind, delaysMs } = classifyFailure(`Usage limit reached. ${form}`, false, [30], NOW);
        expect([form, kind, delaysMs[0] >= ms && delaysMs[0] < ms * 1.1]).toEqual([form, "usage-limit", true]);
      }
    }));

  test("no message gives a wait that is not a time, or is longer than half a day or so", () =>
    check(
      soup(
        "limit ",
        "limit reset ",
        "try again in ",
        "resets_at: ",
        "2030-13-45T25:61Z",
        "2030-01-01T01:00Z",
        "1893459600",
        "9".repeat(400),
        "5",
        "h",
        " days",
        " ",
        "401 ",
      ),
      fc.boolean(),
      (message, retryable) => {
        for (const ms of classifyFailure(message, retryable, [30, 120], NOW).delaysMs)
          expect(ms >= 1000 && ms < 13 * 3600_000).toBe(true);
      },
    ));
});

describe("secrets", () => {
  const body = fc.stringMatching(/^[A-Za-z0-9]{24,40}$/).map((text) => `${text}7x`);
  const forms = oneOf(
    "sk-ant-§",
    "ghp_§",
    "Authorization: Bearer §",
    "authorization: bearer §",
    "API_KEY=§",
    '"password": "§"',
    "export AWS_SECRET_ACCESS_KEY='§'",
    "postgres://app:§@db/shop",
    "-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----",
  );
  const around = oneOf(" ", "\n", "\r\n", "`", " (", ", ");

  test("none is left wherever it stands, the words around it are, and a second pass changes nothing", () =>
    check(fc.array(fc.tuple(forms, body, around), { minLength: 1, maxLength: 3 }), (secrets) => {
      const redacted = redactSecrets(
        `Before ${secrets.map(([form, secret, gap]) => gap + form.replace("§", secret) + gap).join("")} after.`,
      );
      for (const [, secret] of secrets) expect(redacted).not.toContain(secret.slice(-12));
      expect(redacted).toMatch(/^Before .* after\.$/s);
      expect(redactSecrets(redacted)).toBe(redacted);
    }));
});

test("an account's id gives back its provider and its name", () =>
  check(fc.string({ minLength: 1 }), fc.stringMatching(new RegExp(`^${ACCOUNT_NAME}$`)), (provider, name) => {
    expect([providerOf(accountId(provider, name)), accountOf(accountId(provider, name))]).toEqual([provider, name]);
  }));

test("any keyword is found as a word, and not inside one", () =>
  check(fc.string({ minLength: 1 }), (keyword) => {
    expect(mentions(`about ${keyword} today`, keyword)).toBe(true);
    expect(mentions(`é${keyword}é`, `${keyword}é`)).toBe(false);
  }));

test("a failure is short and made of the output's lines, whatever their endings", () =>
  check(soup("FAIL cart", "ok", "npm error", "at x", " ", "\n", "\n"), (output) => {
    const failure = failureOf(output);
    expect(failure.length).toBeLessThanOrEqual(3000);
    for (const line of failure.split("\n")) expect(output).toContain(line.trim());
    expect(failureOf(output.replaceAll("\n", "\r\n"))).toBe(failure);
  }));
