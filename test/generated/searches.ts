// All moves at once span too many states, so each search takes a few that bear on each other.

const names = (list) => list.split(/[→|]/).map((name) => name.trim());

/** After the opening, every order of up to `depth` of these moves. */
const search = (opening, depth, among) => ({ opening: names(opening), depth, among: names(among) });

export const SEARCHES = [
  // Goals.
  search(
    "/goal",
    4,
    `text | continue | continue, as before | blocked | ask | complete | work and complete | prompt | escape |
     /goal pause | /goal resume | /goal edit | /goal done | /goal clear`,
  ),
  search("chat → /goal --check", 2, "check fails | escape | /compact | summary arrives | restart | /goal pause"),
  search(
    "/goal --check → check fails",
    3,
    `complete | work and complete | add a check | check passes | check fails | /goal pause | /goal check |
     /goal resume --check | escape | restart`,
  ),
  search("/goal --check → check fails → complete → check fails → complete → check fails → complete", 1, "check fails"),
  search("/goal --check → check fails → complete → check times out → complete", 1, "check times out"),
  search(
    "/goal --check → check fails → skip the test → complete → check passes → complete → check passes",
    4,
    "/goal resume --tests-may-change | prompt | complete | check passes | review passes",
  ),
  search(
    "/goal --tokens → complete",
    5,
    "review passes | review finds a gap | review reads at great cost | review fails | complete | escape",
  ),
  search(
    "/goal --check --turns 1 → check fails → work → continue",
    2,
    "check passes | /goal edit | /goal pause | prompt | escape | the disk fills | /plan | restart",
  ),
  search(
    "/goal",
    4,
    `wait | provider overloaded | provider refuses | time passes | prompt | /goal resume | /reload | restart |
     restart with autoResume | restart with a prompt`,
  ),
  search("/goal", 2, "loop | flawed reports | work for 50 requests | turn goal_update off | work | the disk fills"),
  search(
    "chat → /goal --tokens",
    4,
    "work at great cost | wait | time passes | /compact | /handoff | summary arrives at great cost | /goal resume",
  ),
  search("/goal → continue → continue", 1, "call a missing tool for 50 requests"),

  // The edges of a turn.
  search(
    "chat → /goal",
    3,
    `question | answer the question | follow-up | steer | continue | continue twice | continue, then a question |
     work and ask | /goal pause | /goal edit | /compact`,
  ),
  search("chat → /goal → follow-up", 2, "continue, then a question | /goal pause | /goal edit | /compact | /handoff"),
  search("chat → /goal → follow-up → continue, then a question → withdraw the queued message", 1, "/handoff"),
  search("chat → /goal", 2, "complete, and /compact as the run ends | summary arrives"),
  search("chat → /goal → follow-up", 2, "continue, the follow-up withdrawn, and /compact | summary arrives"),
  search(
    "chat",
    3,
    `/goal --turns 1 | /goal, swallowed by an extension | an extension slows the next start | the run starts |
     prompt | continue | /goal pause`,
  ),
  search("an extension slows the next start → /goal", 2, "the run starts | /goal pause"),

  // A goal or burst that starts in a run of the user's own.
  search(
    "chat → prompt → /goal --tokens",
    2,
    `work | work at great cost | loop | text | continue | question | provider overloaded | provider refuses | escape |
     /goal pause | time passes`,
  ),
  search("chat → prompt → /goal --turns 1 → work", 1, "work for 50 requests"),
  search("chat → prompt → /goal --time", 1, "work for an hour"),
  search(
    "chat → prompt → /go-on-mode on → call a missing tool for 50 requests",
    2,
    "call a missing tool for 50 requests",
  ),
  search(
    "chat → prompt → /go-on-mode on",
    2,
    "work | loop | text | text: done | text: question | provider overloaded | provider refuses | /go-on-mode off",
  ),
  search("chat → /goal --tokens, and a prompt right behind", 2, "continue | work at great cost | loop | /goal pause"),

  // A stop with a message queued.
  search(
    "chat → /goal --tokens → follow-up",
    3,
    `work at great cost | continue at great cost | ask at great cost | loop | /goal pause | /goal resume | complete |
     text`,
  ),
  search("chat → /goal --tokens → ask at great cost", 1, "prompt"),

  search("chat → prompt → question → /goal", 1, "answer the question"),

  // Bursts.
  search("chat", 3, "/go-on-mode on | prompt | text: done | text: question"),
  search(
    "chat → /go-on-mode on",
    3,
    `text | text: done | text: question | work and continue | continue | complete | ask | blocked | loop |
     follow-up | escape | provider refuses | the disk fills | restart | /goal | /handoff | /plan | /go-on-mode off`,
  ),
  search("chat → /go-on-mode on", 3, "work for 50 requests | work and continue"),
  search(
    "chat → /go-on-mode on → provider overloaded",
    3,
    "time passes | prompt | provider overloaded | text | /go-on-mode off | /goal | restart",
  ),
  search("chat → /go-on-mode on", 2, "question | answer the question"),
  search("/goal → complete → /go-on-mode on", 1, "/goal clear"),

  // Compaction.
  search(
    "chat → /goal",
    4,
    `work | work, filling the context | question, filling the context | complete, filling the context |
     summary arrives | summary fails | the disk fills | restart | /compact | escape | /goal pause | /goal done`,
  ),
  search(
    "chat → prompt → /compact",
    3,
    `summary arrives | summary fails | prompt typed during /compact | escape | /goal | /handoff | restart |
     the disk fills`,
  ),
  search("chat → /compact", 2, "summary arrives | summary fails | escape | restart"),

  // Handoffs.
  search(
    "chat → /goal → /handoff",
    3,
    `summary arrives | summary fails | /handoff cancel | /goal pause | prompt | restart | the disk fills |
     go back to the old session | go back, the new session lost`,
  ),
  search("chat → /goal → /handoff", 1, "summary arrives, and go paused"),
  search("chat → /goal --fresh → work, filling the context", 1, "summary arrives | summary fails"),
  search("chat → prompt → /handoff", 2, "escape | text | /compact | summary arrives"),

  // Side answers.
  search(
    "chat → /goal → promote",
    3,
    `promote | text | continue | /goal pause | /goal resume | escape | provider refuses | prompt | restart |
     the disk fills`,
  ),
  search(
    "chat → an extension slows the next start",
    3,
    "promote | the run starts | /go-on-mode on | /go-on-mode off | the disk fills",
  ),
  search("chat → /goal → an extension slows the next start → promote → text", 2, "the run starts | /goal pause"),
  search("chat → /goal → promote → /goal pause", 2, "/go-on-mode on | /goal | /go-on-mode off | /goal pause | text"),
  search("chat → /goal → promote → provider overloaded", 2, "time passes | text | /goal pause"),
  search(
    "chat",
    2,
    "promote, rewritten by an extension | promote, swallowed by an extension, and prompt | text | provider refuses",
  ),
  search(
    "chat → /handoff → promote",
    3,
    "summary arrives | /handoff cancel | go back to the old session | go back, the new session lost | promote",
  ),

  // The modes.
  search(
    "chat → /plan → prompt",
    3,
    `propose a plan | choose keep | choose implement | choose goal | choose fresh | choose save | escape | work |
     choose save, the path taken | restart | the disk fills | /plan off | /handoff | summary arrives`,
  ),
  search(
    "chat → /semantic on → prompt",
    3,
    `inspect | verify | malformed intent | propose a patch | approve the patch | decline the patch | follow-up |
     text | work | escape | restart | the disk fills | /semantic off`,
  ),
  search(
    "chat → /semantic on → /goal --check → check fails",
    3,
    "propose a patch | approve the patch | verify | check passes | malformed intent | /goal pause",
  ),
  search("chat → /semantic on → prompt → follow-up → malformed intent", 1, "text"),
];
