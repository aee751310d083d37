// Finds what may be a command in a block, and what the words around it ask of it.
import { endOfBareCommand } from "./bare.ts";
import type { Block } from "./layout.ts";
import type { Project } from "./project.ts";
import { FORBIDS, IS_BROKEN, IS_EXCUSED, JOINER, PASSES, REMOVES, VERIFIED_BY } from "./wording.ts";

/** What the user asks of a command. */
export type Demand = "verified-by" | "must-pass" | "named" | "forbidden";

export interface Mention {
  code: string;
  /** It is in backticks or a fence, so its extent is certain. */
  isMarked: boolean;
  start: number;
  end: number;
  /** The nearest words on each side, without quotes or emphasis next to the command. */
  before: string;
  after: string;
  /** It goes on with a list of commands. */
  isJoined: boolean;
  demand: Demand;
}

/** How far the words that bear on a command may be from it. The bound keeps the work linear. */
const REACH = 100;
const CODE_OR_WORD = /(`{1,3})([^`]{1,2000})\1|(?<![\w./@=:-])[\w.]/g;
const ENDS_VERIFIED_BY = new RegExp(`${VERIFIED_BY.source} *(?:(?:a passing|a green|both|the command) )?$`, "i");
/** All that may precede the command in a line under a heading of proofs. */
const OPENS_LINE = /^(?:(?:run|then run|\$):? |[\w -]{1,30}:\** )?$/i;

function spansIn(text: string, project: Project): Pick<Mention, "code" | "isMarked" | "start" | "end">[] {
  const spans = [];
  const finder = new RegExp(CODE_OR_WORD);
  for (let match = finder.exec(text); match; match = finder.exec(text)) {
    const [, , marked] = match;
    const start = match.index;
    const end = marked ? finder.lastIndex : endOfBareCommand(text, start, project);
    if (end === null) continue;
    const code = marked?.trim().replace(/^\$ /, "") ?? text.slice(start, end);
    spans.push({ code, isMarked: marked !== undefined, start, end });
    finder.lastIndex = end;
  }
  return spans;
}

const withoutOpeners = (text: string): string => text.replace(/["'“‘「*]{1,3}$/, "").replace(/ {2,}/g, " ");
const withoutClosers = (text: string): string => text.replace(/^["'”’」*]{1,3}/, "").replace(/ {2,}/g, " ");

/** What may stand between two commands of a list, besides the joining word. */
const ASIDE = /^ (?:\([^)]*\)|(?:in|from) [\w./-]+|passing|passes)/;

function demandOf({ before, after, start }: Mention, { scope }: Block): Demand {
  const removesErrors = REMOVES.test(before) && IS_BROKEN.test(after);
  if ((FORBIDS.test(before) && !removesErrors) || IS_EXCUSED.test(after)) return "forbidden";
  if (ENDS_VERIFIED_BY.test(before)) return "verified-by";
  const opensLine = start < REACH && OPENS_LINE.test(before);
  if (scope === "verified-by" && opensLine) return "verified-by";
  if (PASSES.test(after)) return "must-pass";
  if (scope === "forbidden") return "forbidden";
  // "`cli export` writes a CSV file" describes a feature, and is no command to run.
  const standsAlone = /^(?:[.,;]?$|,? and | [(—–-])/.test(after);
  return scope === "proof" && opensLine && standsAlone ? "must-pass" : "named";
}

/** "Verified by" and "do not run" reach forward along a list of commands, and "pass" reaches back. */
function shareDemands(mentions: Mention[]): void {
  for (const [index, mention] of mentions.entries()) {
    const earlier = mention.isJoined ? mentions[index - 1]?.demand : undefined;
    if (earlier === "verified-by" && mention.demand !== "forbidden") mention.demand = earlier;
    const isSameClause = !/[,;] $/.test(mention.before) || /^,|^ (?:or|nor) /.test(mention.after);
    if (earlier === "forbidden" && mention.demand === "named" && isSameClause) mention.demand = earlier;
  }
  for (let index = mentions.length - 1; index > 0; index--) {
    const [earlier, later] = [mentions[index - 1] as Mention, mentions[index] as Mention];
    if (later.isJoined && later.demand === "must-pass" && earlier.demand === "named") earlier.demand = "must-pass";
  }
}

const DEMAND_IN_FENCE = { "verified-by": "verified-by", proof: "must-pass", forbidden: "forbidden" } as const;

export function mentionsIn(block: Block, project: Project): Mention[] {
  const { text, form, scope } = block;
  if (form === "fence") {
    const demand = scope ? DEMAND_IN_FENCE[scope] : "named";
    return [{ code: text, isMarked: true, start: 0, end: text.length, before: "", after: "", isJoined: false, demand }];
  }
  const mentions = spansIn(text, project).map((span, index, spans) => {
    const previous = spans[index - 1];
    const between = previous && span.start - previous.end < REACH ? text.slice(previous.end, span.start) : null;
    const mention: Mention = {
      ...span,
      before: withoutOpeners(text.slice(Math.max(0, span.start - REACH), span.start)),
      after: withoutClosers(text.slice(span.end, span.end + REACH)),
      isJoined: between !== null && JOINER.test(withoutOpeners(withoutClosers(between)).replace(ASIDE, "")),
      demand: "named",
    };
    mention.demand = demandOf(mention, block);
    return mention;
  });
  shareDemands(mentions);
  return mentions;
}
