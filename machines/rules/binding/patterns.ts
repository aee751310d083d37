/** The set of the words in a list that white space separates. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The source of a pattern that matches any of these. */
export const either = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join("|")})`;

/** Matches a text that starts with any of these, in any letter case. */
export const startsWith = (...patterns: RegExp[]): RegExp => new RegExp(`^${either(...patterns)}`, "i");

/** Matches a text that ends with any of these, in any letter case. Give it short texts only: it tries every start. */
export const endsWith = (...patterns: RegExp[]): RegExp => new RegExp(`${either(...patterns)}$`, "i");
