import type { Call } from "./call.ts";
import { mark } from "./marks.ts";

const NARROWS = /^-(i?(name|path|regex|wholename)|[acm](time|min)|newer|size|empty|user)$/;

/** A path for each kind of file that `find` would list, and the commands it would run on them. */
export function readFind({ args }: Call): { found: string[]; commands: string[][] } {
  const start = args.findIndex((arg) => !/^-[HLPE]$/.test(arg));
  const end = args.findIndex((arg, at) => at >= start && /^[-(!]/.test(arg));
  const roots = args.slice(start, end < 0 ? undefined : end);
  const names = args.filter(
    (_, at) =>
      /^-i?name$/.test(args[at - 1] ?? "") && !/^(!|-not)$/.test(args[at - 2] ?? "") && args[at + 1] !== "-prune",
  );
  const endings =
    names.length > 0 ? names.map((name) => `/${name}`) : [args.some((arg) => NARROWS.test(arg)) ? "/some" : ""];
  const found = (roots.length > 0 ? roots : ["."]).flatMap((root) =>
    endings.map((ending) => `${root}/${mark("listing")}${ending}`),
  );

  const commands = args.flatMap((arg, at) => {
    if (arg === "-delete") return [["rm", ...found]];
    if (!/^-(exec|ok)(dir)?$/.test(arg)) return [];
    const stop = args.findIndex((other, index) => index > at && (other === ";" || other === "+"));
    const command = args.slice(at + 1, stop < 0 ? undefined : stop);
    return found.map((path) => command.map((word) => word.replaceAll("{}", path)));
  });
  return { found, commands };
}
