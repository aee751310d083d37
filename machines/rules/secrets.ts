const REDACTED = "[redacted]";

const WHOLE = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\b(?:sk|rk)[-_](?=[\w-]*\d)[\w-]{16,}/g,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abprs]-|AIza|ya29\.)(?=[\w-]*[\dA-Z])[\w-]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(?<=\b(?:[Bb]earer|Basic) )(?=\S*[\d=])[\w.~+/=-]{12,}/g,
  /(?<=:\/\/[^\s/:@]{0,100}:)[^\s/@$]+(?=@)/g,
];

const ASSIGNMENT =
  /((?:secret|token|passw(?:or)?d|_pass|(?:api|access|private)[ _-]?key)(?:_key)?["'`*]{0,2}(?:\s*[:=]\*{0,2}\s*| is (?=["'`]))(["'`]?))([^\s"'`,;]{6,})/gi;

/** A variable, a type or a call is code, not a value. */
function looksLikeValue(value: string, literal: boolean): boolean {
  if (/^[$<[{]|\(|^process\.|^os\./.test(value)) return false;
  return literal || (/\d/.test(value) && /[a-z]/i.test(value));
}

/** Replaces what looks like a credential. It goes by shape, so it cannot catch them all. */
export function redactSecrets(text: string): string {
  return WHOLE.reduce((rest, pattern) => rest.replace(pattern, REDACTED), text).replace(
    ASSIGNMENT,
    (whole, name: string, quote: string, value: string) =>
      looksLikeValue(value, quote !== "" || /\S=$/.test(name)) ? name + REDACTED : whole,
  );
}
