import type { AutocompleteProvider } from "@earendil-works/pi-tui";

const AFTER_COMMAND = /^\/\S+ /;

/** After a command Pi's Tab offers only files, or nothing. This offers the command's own words first. */
export function withWordsOnTab(provider: AutocompleteProvider, isOpen: () => boolean): AutocompleteProvider {
  const afterCommand = (lines: string[], line: number, column: number): boolean =>
    line === 0 && AFTER_COMMAND.test(lines[0]?.slice(0, column) ?? "");
  let offersWords = false;

  const changes: Partial<AutocompleteProvider> = {
    shouldTriggerFileCompletion: (...at) =>
      afterCommand(...at) || provider.shouldTriggerFileCompletion?.(...at) !== false,
    async getSuggestions(lines, line, column, options) {
      if (options.force && afterCommand(lines, line, column)) {
        const words = await provider.getSuggestions(lines, line, column, { ...options, force: false });
        // Typing past the words closes their list. Files in its place would swallow the Enter.
        offersWords = words !== null || (offersWords && isOpen());
        if (offersWords) return words;
      }
      return provider.getSuggestions(lines, line, column, options);
    },
  };
  return Object.assign(Object.create(provider), changes);
}
