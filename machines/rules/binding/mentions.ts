// Finds what may be a command in a block, and what the words around it ask of it.
import { endOfBareCommand } from "./bare.ts";
import { isDevelopmentTool } from "./kinds.ts";
import type { Block } from "./layout.ts";
import type { Project } from "./project.ts";
import {
  EXPLAINS,
  FIXES,
  FORBIDS,
  HAS_OWN_VERB,
  IS_A_CONCERN,
  IS_BROKEN,
  IS_EXCUSED,
  JOINER,
  OBJECTS,
  OTHERS_RUN,
  PASSES,
  REMOVES,
  RUN_BY_OTHERS,
  VERIFIED_BY,
  WANTS_IT,
  WARNS_OFF,
} from "./wording.ts";

/** What the user asks of a command. */
type Demand = "verified-by" | "must-pass" | "to-fix" | "named" | "forbidden";

export interface Mention {
  code: string;
  /** It is in backticks or a fence, so its extent is certain. */
  isMarked: boolean;
  start: number;
  end: number;
  /** The nearest words on each side, without quotes or emphasis next to the command. */
  before: string;
  after: string;
  /** Its sentence up to it, without the clause of an earlier command. */
  lead: string;
  /** What is said of it: its sentence up to the next command, and a following sentence that says "it". */
  rest: string;
  /** It goes on with a list of commands. */
  isJoined: boolean;
  demand: Demand;
}

/** How far the words that bear on a command may be from it. The bound keeps the work linear. */
const REACH = 100;
const CODE_OR_WORD = /(`{1,3})([^`]{1,2000})\1|(?<![\w./@=:-])[\w.]|(?<=\w\/)(?=p?npm |yarn )\w/g;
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

const SENTENCE_END = /(?<=[.!?;] |。)/;
const REFERS_BACK = /^(?:[\w'’]+ ){0,4}(?:it|that one)\b|^(?:that|this) \w+s\b/i;

function restOf(untilNextCommand: string): string {
  const [own = "", next = ""] = withoutClosers(untilNextCommand).split(SENTENCE_END);
  return REFERS_BACK.test(next) ? own + next : own;
}

function leadOf(sincePreviousCommand: string, isFirst: boolean): string {
  const sentences = sincePreviousCommand.split(SENTENCE_END);
  if (!isFirst && sentences.length === 1) return /, ([^,]*)$/.exec(sincePreviousCommand)?.[1] ?? "";
  const opensSentence = /(?:[.!?;] |。)$/.test(sincePreviousCommand);
  return opensSentence ? "" : (sentences.at(-1) ?? "");
}

function demandOf({ before, after, rest, start }: Mention, { scope }: Block): Demand {
  const removesErrors = REMOVES.test(before) && IS_BROKEN.test(after);
  const isWanted = WANTS_IT.test(rest);
  if (EXPLAINS.test(before) && !isWanted) return "forbidden";
  if ((FORBIDS.test(before) && !removesErrors) || IS_EXCUSED.test(after)) return "forbidden";
  if (ENDS_VERIFIED_BY.test(before)) return "verified-by";
  const opensLine = start < REACH && OPENS_LINE.test(before);
  if (scope === "verified-by" && opensLine) return "verified-by";
  const isWarnedOff = WARNS_OFF.test(rest);
  if (PASSES.test(after) && !(isWarnedOff && OBJECTS.test(rest))) return "must-pass";
  if (scope === "forbidden" || isWarnedOff) return "forbidden";
  const isForOthers = OTHERS_RUN.test(before) || RUN_BY_OTHERS.test(after);
  if (isForOthers && !IS_A_CONCERN.test(rest)) return "forbidden";
  // "`cli export` writes a CSV file" describes a feature, and is no command to run.
  const standsAlone = /^(?:[.,;]?$|,? and | [(—–-])/.test(after);
  if (scope === "proof" && opensLine && standsAlone) return "must-pass";
  return FIXES.test(before) || isWanted ? "to-fix" : "named";
}

/** "Verified by" and "do not run" reach forward along a list of commands, and "pass" reaches back. */
function shareDemands(mentions: Mention[]): void {
  for (const [index, mention] of mentions.entries()) {
    const earlier = mention.isJoined ? mentions[index - 1]?.demand : undefined;
    const isItem = mention.demand === "must-pass" || !HAS_OWN_VERB.test(mention.after);
    if (earlier === "verified-by" && mention.demand !== "forbidden" && isItem) mention.demand = earlier;
    if (earlier === "to-fix" && mention.demand === "named" && isItem) mention.demand = earlier;
    const isSameClause = !/[,;] $/.test(mention.before) || /^,|^ (?:or|nor) /.test(mention.after);
    if (earlier === "forbidden" && mention.demand === "named" && isSameClause) mention.demand = earlier;
  }
  for (let index = mentions.length - 1; index > 0; index--) {
    const [earlier, later] = [mentions[index - 1] as Mention, mentions[index] as Mention];
    if (later.isJoined && later.demand === "must-pass" && /^(?:named|to-fix)$/.test(earlier.demand))
      earlier.demand = "must-pass";
    // "A and B hit production, so leave it" warns off both.
    const sharesWarning = later.isJoined && / (?:and|or) $/.test(later.before) && later.demand === "forbidden";
    if (sharesWarning && earlier.demand === "named") earlier.demand = "forbidden";
  }
}

const DEMAND_IN_FENCE = { "verified-by": "verified-by", proof: "must-pass", forbidden: "forbidden" } as const;

export function mentionsIn(block: Block, project: Project): Mention[] {
  const { text, form, scope } = block;
  if (form === "output") return [];
  if (form === "fence") {
    const demand = scope ? DEMAND_IN_FENCE[scope] : "named";
    return [
      {
        code: text,
        isMarked: true,
        start: 0,
        end: text.length,
        before: "",
        after: "",
        lead: "",
        rest: "",
        isJoined: false,
        demand,
      },
    ];
  }
  const mentions = spansIn(text, project).map((span, index, spans) => {
    const previous = spans[index - 1];
    // A quoted name, such as `DATABASE_URL`, is part of what is said.
    const nextCommand = spans
      .slice(index + 1, index + 5)
      .find(({ code }) => code.includes(" ") || isDevelopmentTool(code));
    const between = previous && span.start - previous.end < REACH ? text.slice(previous.end, span.start) : null;
    const mention: Mention = {
      ...span,
      before: withoutOpeners(text.slice(Math.max(0, span.start - REACH), span.start)),
      after: withoutClosers(text.slice(span.end, span.end + REACH)),
      lead: leadOf(text.slice(Math.max(previous?.end ?? 0, span.start - REACH), span.start), !previous),
      rest: restOf(text.slice(span.end, Math.min(nextCommand?.start ?? text.length, span.end + 2 * REACH))),
      isJoined: between !== null && JOINER.test(withoutOpeners(withoutClosers(between)).replace(ASIDE, "")),
      demand: "named",
    };
    mention.demand = demandOf(mention, block);
    return mention;
  });
  shareDemands(mentions);
  return mentions;
}
