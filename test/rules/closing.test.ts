import { expect, test } from "vitest";
import { closingOf } from "../../machines/rules/closing.ts";

// Model-labelled endings of answers.
const ENDINGS = {
  done: [
    "Done.",
    "**All done!** 🎉",
    "The task is complete. Let me know if you need anything else.",
    "All tests pass and the work is now finished.",
    "Everything you asked for is done. Anything else?",
    "I have completed the implementation.",
    "There is nothing left to do.",
    "Nothing left to do: all tests pass.",
    "All done. No remaining work",
    "All done. No tests are failing.",
    "Done — the parser handles quotes.\n\n- added tests\n- fixed docs",
    "The migration is complete, with all tests passing.",
  ],
  open: [
    "Not done yet.",
    "The task is not complete.",
    "Step 2 is done.",
    "Done with the parser. Next I will write the tests.",
    "The first migration is complete.",
    "Almost done.",
    "I'll tell you when the task is complete.",
    "The fix is done. Next, the docs.",
    "- Parser: done\n- Tests: in progress",
    "The parser works. Shall I continue?",
    "Would you like me to proceed with the next step?",
    "Done: the parser.",
    "The task is complete. 3 of 10 files are converted.",
    "The fix is done. Let me run the tests.",
    "The fix is done. Two tests are still failing.",
    "The script prints `All done`.",
    "",
  ],
  question: [
    "Should I use Postgres or SQLite?",
    "Which do you prefer?\n\n1. Keep the API\n2. Break it",
    "Shall I go ahead and push to main?",
    "Shall I continue with the tests, or stop here?",
    "This drops the orders table. Shall I continue?",
    "Next is `git reset --hard`. Shall I proceed?",
    "Next:\n```sql\nDROP TABLE users;\n```\nShall I proceed?",
    "Which database do you want? Postgres scales. SQLite is simpler. Both work.",
    "Open points:\n- Should refunds be taxed?",
    "Please provide the staging password.",
    "要用哪个数据库？",
  ],
};

test.each(Object.entries(ENDINGS).flatMap(([closing, texts]) => texts.map((text) => [text, closing])))(
  "%j is %s",
  (text, closing) => {
    expect(closingOf(text)).toBe(closing);
  },
);
