import { type AnyMachineSnapshot, type AnyStateMachine, initialTransition } from "xstate";
import { refusalOf } from "../../machines/admission.ts";
import type { GoalState } from "../../machines/goal/status.ts";
import { nextSessionOf } from "../../machines/handoff/next-session.ts";
import type { Loop } from "../../machines/loop/context.ts";
import { type Advance, step, stepUnsaved } from "../../machines/orchestrator.ts";
import { statusOf } from "../../machines/status.ts";
import {
  anyHas,
  type ChartName,
  chartNames,
  charts,
  declared,
  type World,
  type WorldEvent,
} from "../../machines/world.ts";
import { type Flaw, throughFile } from "./chart-invariants.ts";
import { LOOPS } from "./loops.ts";
import { type Known, numberOf, type Result, Table } from "./table.ts";

// The composed charts: the real orchestrator, run on the tables.

/** What is checked. Tests pass broken parts. */
export type Subject = Record<ChartName, AnyStateMachine> & { step: typeof step; stepUnsaved: typeof stepUnsaved };

/** What can be told of the charts from outside: mostly `/status`. */
export interface View {
  goal: GoalState | "handing-off" | null;
  burst: boolean;
  /** The goal, burst or other loop that moves on by itself. */
  on: ChartName | undefined;
  /** The ids of the jobs that workflows wait for, and of those among them that have a stored deadline. */
  awaited: string[];
  deadlines: string[];
  planning: boolean;
  semantic: boolean;
  /** Some chart claims that it will move on by itself, or holds up the others. */
  busy: boolean;
  answerWaits: boolean;
}

/** A step, as Pi and the user see it. There is one object for each. */
export interface Seen {
  before: View;
  after: View;
  /** As in "startTurn", "cancel goal:0.0" or "release true". */
  effects: string[];
  granted: string | undefined;
  saved: boolean;
  refused: boolean;
  /** `recorded` leaves out the run chart, which is never saved. */
  changed: boolean;
  recorded: boolean;
  atLimit: boolean;
  /** The workflows were told that a request is about to be made. */
  requestTold: boolean;
  flaw: Flaw | undefined;
}

export interface Node {
  world: World;
  view: View;
  /** By event, filled in by the search. */
  outcomes: Outcome[][];
  /** Most events change nothing, and share this. */
  ignored?: Outcome[];
  reopened?: Node;
}

export interface Outcome {
  to: Node;
  seen: Seen;
}

function viewOf(world: World): View {
  const { goal, burst, plan, semantic } = statusOf(world);
  const contexts = declared.map(([name]) => world[name].context as Partial<Loop>);
  return {
    goal: goal?.reason === "handing off" ? "handing-off" : (goal?.state ?? null),
    burst: burst.state === "on",
    on: LOOPS.find((name) => (world[name] as AnyMachineSnapshot).hasTag("loop")),
    awaited: contexts.flatMap(({ job }) => job ?? []),
    deadlines: contexts.flatMap(({ job, wait }) => (wait?.until ? [job ?? "no job"] : [])),
    planning: plan.state !== "off",
    semantic: semantic.state === "on",
    busy: (["busy", "wants-turn", "in-turn", "holds-turns"] as const).some((tag) => anyHas(world, tag)),
    answerWaits: world.aside.hasTag("wants-turn"),
  };
}

/** No chart listens for it now, and the orchestrator has no rule for it, so it ends as any other such event does. */
function isUnheard(world: World, event: WorldEvent): boolean {
  if (event.type === "report" || event.userWaiting) return false;
  return !chartNames.some((chart) => (world[chart] as Known).hears.has(event.type));
}

/** A map whose keys are sequences. */
class Trie<Value> extends Map<unknown, Trie<Value>> {
  value?: Value;
  at(key: unknown): Trie<Value> {
    return this.get(key) ?? (this.set(key, new Trie()).get(key) as Trie<Value>);
  }
}

function nameOf({ type, params }: { type: string; params: unknown }): string {
  return [type, ...Object.values(params ?? {})].join(" ");
}

const PAUSED: WorldEvent = { type: "handoff.paused", at: 0 };

export class Worlds {
  readonly subject: Subject;
  readonly tables: Record<ChartName, Table>;
  readonly #nodes = new Trie<Node>();
  readonly #views = new Map<string, View>();
  readonly #seen = new Trie<Seen>();
  readonly #reopened = new Map<unknown, Known>();

  constructor(broken: Partial<Subject>) {
    this.subject = { ...charts, step, stepUnsaved, ...broken };
    this.tables = this.#each((chart) => new Table(chart, this.subject[chart]));
  }

  initial(): Node {
    return this.#node(this.#each((chart) => this.tables[chart].intern(initialTransition(this.subject[chart])[0])));
  }

  /** The charts as a new process reads them from the session file. */
  reopen(node: Node): Node {
    node.reopened ??= this.#node(
      this.#each((chart) => {
        const known = node.world[chart];
        if (!this.#reopened.has(known)) this.#reopened.set(known, this.tables[chart].intern(throughFile(chart, known)));
        return this.#reopened.get(known);
      }),
    );
    return node.reopened;
  }

  /** The charts as the session that a handoff opens reads them. */
  carry({ world }: Node, paused: boolean): Node {
    const next = nextSessionOf(world, paused, 0);
    // `nextSessionOf` sends this itself, past the tables, which must still check its transitions.
    if (paused) for (const chart of chartNames) this.tables[chart].resultsOf(world[chart] as Known, PAUSED);
    return this.reopen(this.#node(this.#each((chart) => this.tables[chart].intern(next[chart]))));
  }

  /** Every way in which this event can end: for each guess at the counters, with the change saved and not. */
  outcomesOf(from: Node, event: WorldEvent): Outcome[] {
    const refused = refusalOf(from.world, event) !== null;
    if (from.ignored && !refused && isUnheard(from.world, event)) return from.ignored;
    const outcomes: Outcome[] = [];
    this.#addOutcomes(outcomes, from, event, true, refused);
    if (outcomes.some(({ seen }) => seen.changed)) this.#addOutcomes(outcomes, from, event, false, refused);
    else if (outcomes.length === 1 && outcomes[0]?.seen === from.ignored?.[0]?.seen) return from.ignored as Outcome[];
    else if (outcomes.every(({ seen }) => !seen.refused && !seen.flaw && seen.effects.length === 0))
      from.ignored ??= outcomes;
    return outcomes.slice();
  }

  /** Runs the step again and again, counting through the charts' possible results like an odometer. */
  #addOutcomes(outcomes: Outcome[], from: Node, event: WorldEvent, saved: boolean, refused: boolean): void {
    const forks: { taken: number; of: number }[] = [];
    do {
      let fork = 0;
      let [changed, recorded, atLimit, requestTold] = [false, false, false, false];
      let granted: string | undefined;
      let flaw: Flaw | undefined;
      let [latest, number] = [event, numberOf(event)];
      const advance: Advance = (snapshot, heard, chart) => {
        if (heard !== latest) {
          latest = heard;
          number = numberOf(heard);
          if (heard.type === "turn.granted") granted = heard.to;
          requestTold ||= heard.type === "turn.requesting";
        }
        const results = (snapshot as Known).results[number] ?? this.tables[chart].resultsOf(snapshot as Known, heard);
        if (results.length > 1) forks[fork++] ??= { taken: 0, of: results.length };
        const result = results[(results.length > 1 && forks[fork - 1]?.taken) || 0] as Result;
        changed ||= result.changed;
        recorded ||= result.changed && chart !== "run";
        atLimit ||= result.atLimit;
        flaw ??= result.flaw;
        return result.pair;
      };
      const { world, effects } = saved
        ? this.subject.step(from.world, event, advance)
        : this.subject.stepUnsaved(from.world, event, "disk full", advance);

      const to = world === from.world ? from : this.#node(world);
      const flags = +saved + 2 * +refused + 4 * +changed + 8 * +recorded + 16 * +atLimit + 32 * +requestTold;
      let place = this.#seen.at(from.view).at(to.view).at(flags).at(granted).at(flaw);
      for (const { type, params } of effects) place = place.at(type).at(params);
      place.value ??= {
        ...{ before: from.view, after: to.view, effects: effects.map(nameOf) },
        ...{ granted, saved, refused, changed, recorded, atLimit, requestTold, flaw },
      };
      const seen = place.value;
      if (!outcomes.some((outcome) => outcome.to === to && outcome.seen === seen)) outcomes.push({ to, seen });

      for (let last = forks.at(-1); last && ++last.taken === last.of; last = forks.at(-1)) forks.pop();
    } while (forks.length > 0);
  }

  #each<Value>(make: (chart: ChartName) => Value): Record<ChartName, Value> {
    return Object.fromEntries(chartNames.map((chart) => [chart, make(chart)])) as Record<ChartName, Value>;
  }

  #node(snapshots: Record<ChartName, unknown>): Node {
    const world = snapshots as World;
    let place = this.#nodes;
    for (const chart of chartNames) place = place.at(world[chart]);
    if (!place.value) {
      const view = viewOf(world);
      const key = JSON.stringify(view);
      if (!this.#views.has(key)) this.#views.set(key, view);
      place.value = { world, view: this.#views.get(key) as View, outcomes: [] };
    }
    return place.value;
  }
}
