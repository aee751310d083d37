import { produce } from "immer";
import { type TNull, type TNumber, type TSchema, type TUnion, type TUnsafe, Type } from "typebox";
import { assertEvent, assign, type EventObject, type MachineContext } from "xstate";

export const Amount: TNumber = Type.Number({ minimum: 0 });

export function Nullable<Schema extends TSchema>(schema: Schema): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()]);
}

export function OneOf<const Word extends string>(...words: Word[]): TUnsafe<Word> {
  return Type.Unsafe<Word>({ type: "string", enum: words });
}

type Update<Context, Event> = <Params = undefined>(
  recipe: (draft: Context, event: Event, params: Params) => void,
) => (args: unknown, params: Params) => void;

/** Gives a chart `update`, which turns an immer recipe into an action. */
export function updater<Context extends MachineContext, Event extends EventObject>(): Update<Context, Event> {
  return (recipe) =>
    assign(({ context, event }: { context: Context; event: Event }, params) =>
      produce(context, (draft) => void recipe(draft as Context, event, params as never)),
    ) as never;
}

/** Narrows the event inside a named guard or action, which XState types with all of the chart's events. */
export function narrow<Event extends EventObject, Name extends Event["type"]>(
  event: Event,
  type: Name,
): Extract<Event, { type: Name }> {
  assertEvent(event, type as never);
  return event as Extract<Event, { type: Name }>;
}
