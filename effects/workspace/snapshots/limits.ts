/** A larger file is not copied, and has no line counts. */
export const LARGE_BYTES: number = 2 << 20;
/** A larger file is not even read, nor is an untracked large one. */
export const HUGE_BYTES: number = 32 << 20;

// Past any of these, there is no snapshot.
export const MOST_UNTRACKED_FILES = 200_000;
export const MOST_REPOSITORIES = 200;
export const MOST_COPIED_BYTES: number = 256 << 20;
export const MOST_BYTES_A_WEEK: number = 1 << 30;
export const MOST_MS = 60_000;

/** Throws once `amount` is past its limit. */
export function keepWithin(limit: number, amount: number): void {
  if (amount > limit) throw new Error("The folder is too large for a snapshot.");
}
