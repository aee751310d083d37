/** Whether `typed` is `word`, or differs from it by one letter changed, added, left out or swapped with the next. */
export function isWithinOneSlip(typed: string, word: string): boolean {
  let same = 0;
  while (same < word.length && word[same] === typed[same]) same++;
  const [a, b] = [word.slice(same), typed.slice(same)];
  const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  // Another first letter makes another word: "host" is not "cost".
  return same > 0 && (swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1));
}
