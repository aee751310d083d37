// Numbers as people type them. Each parser returns null for anything that it would have to guess at.

/** "0,500" is a half where commas are decimal, and never five hundred. */
const NUMBER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?|\.\d+`;

function numberOf(digits: string): number {
  return Number(digits.replace(/[,_]/g, ""));
}

/** `20`, `50k`, `1.5M`, `50,000`. */
export function parseCount(text: string): number | null {
  const [, digits, unit = ""] = new RegExp(`^(${NUMBER}) ?([km])?$`, "i").exec(text) ?? [];
  // "50.000" is fifty thousand to some and fifty to others.
  if (!digits || (!unit && digits.includes("."))) return null;
  const count = Number((numberOf(digits) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1)).toFixed(3));
  return Number.isSafeInteger(count) ? count : null;
}

/** `5`, `$5`, `0.50`, `5usd`. */
export function parseDollars(text: string): number | null {
  const digits = new RegExp(`^(?:\\$|usd ?|us\\$)?(${NUMBER}) ?(?:\\$|usd|dollars?)?$`, "i").exec(text)?.[1];
  return digits && Number.isFinite(numberOf(digits)) ? numberOf(digits) : null;
}

const UNITS: [RegExp, number][] = [
  [/^ms$/, 1],
  [/^s(?:ec(?:ond)?s?)?$/, 1000],
  [/^m(?:in(?:ute)?s?)?$/, 60_000],
  [/^h(?:(?:ou)?rs?)?$/, 3600_000],
  [/^d(?:ays?)?$/, 86_400_000],
];

/** `90m`, `1h30m`, `1h30`, `1.5 hours`, in milliseconds. A bare number has no unit, so it is refused. */
export function parseDuration(text: string): number | null {
  const compact = text
    .toLowerCase()
    .replace(/\s+(?=[a-z])|(?<=[a-z])\s+/g, "")
    .replace(/(?<=h\d\d)$/, "m");
  if (!/^(?:\d+(?:\.\d+)?[a-z]+)+$/.test(compact)) return null;
  let total = 0;
  for (const [, amount, unit = ""] of compact.matchAll(/([\d.]+)([a-z]+)/g)) {
    total += Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
  }
  return Number.isFinite(total) ? Math.round(total) : null;
}
