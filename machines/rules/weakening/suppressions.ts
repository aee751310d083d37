// What tells a linter, a type checker or a coverage tool to look away.

import type { Revision, Source } from "./source.ts";
import { surplus } from "./tally.ts";

const IN_COMMENT = [
  /@ts-(?:ignore|nocheck|expect-error)|\$Flow(?:FixMe|Ignore)|@noflow/,
  /(?:eslint|oxlint|stylelint)-disable|\/\* ?eslint |tslint:disable|(?:biome|prettier|svelte|deno-lint|deno-fmt)-ignore/,
  /\bnoqa\b|\bnosec\b|\b(?:type|pyright|ty|pyrefly): ?ignore|\b(?:mypy|pyright): |pylint: ?(?:disable|skip)|\b(?:fmt|isort): ?(?:off|skip)/,
  /\bnolint|\blint:(?:file-)?ignore|\bNOSONAR|\bnosemgrep|shellcheck disable|clang-format off/,
  /rubocop:(?:disable|todo)|swiftlint:disable|credo:disable|@phpstan-ignore|@psalm-suppress|phpcs:(?:ignore|disable)|\/\/ ?ignore(?:_for_file)?:/,
  /\b(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|pragma:? ?no ?(?:cover|branch)|:nocov:|LCOV_EXCL|@codeCoverageIgnore|coverage:ignore/,
];
const IN_CODE = [
  /#!?\[(?:cfg_attr\([^\]\n]{0,100})?(?:allow\(|expect\(|coverage\(off|rustfmt::skip|cfg\(not\(tarpaulin)/,
  /@Suppress\w*|@file:Suppress|@(?:typing\.)?no_type_check|\b(?:SuppressMessage|ExcludeFromCodeCoverage)\b/,
  /#pragma (?:warning ?\(?disable|\w+ diagnostic ignored)|#nullable disable/,
];

/** With the rules that it names, so that one more rule on an old suppression is new. */
function toEndOfLine(patterns: RegExp[]): RegExp {
  return new RegExp(`(?:${patterns.map(({ source }) => source).join("|")})(?:(?!\\*/)[^\\n\\]]){0,200}`, "gi");
}

const COMMENT_SUPPRESSION = toEndOfLine(IN_COMMENT);
const CODE_SUPPRESSION = toEndOfLine(IN_CODE);

function suppressionsIn({ comments, code }: Source): string[] {
  const found = [...(comments.match(COMMENT_SUPPRESSION) ?? []), ...(code.match(CODE_SUPPRESSION) ?? [])];
  return found.map((text) => text.replace(/\s+/g, ""));
}

export function addsSuppression({ before, after }: Revision): boolean {
  return surplus(suppressionsIn(after), suppressionsIn(before)).length > 0;
}
