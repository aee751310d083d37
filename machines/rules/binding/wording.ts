// The words around a command that say what the user wants of it.
import { either, endsWith, startsWith } from "./patterns.ts";

/** "Verified by" and its close forms. */
export const VERIFIED_BY = new RegExp(
  `(?<!(?:not|never|n['’]t) (?:be )?)${either(
    /\b(?:verified|validated|proven|proved) {1,3}(?:by|with|via|using|through)\b/,
    /\b(?:verify|validate|check|confirm|prove) (?:(?:it|this|that) )?(?:with|via|using|by(?= running))\b/,
    /\b(?:checked|confirmed|tested) (?:by|with|via)(?= running| `)/,
    /\b(?:verif(?:y|ication)|validation|proof)\*{0,2}:/,
    /\b(?:v[ée]rifi[ée]e? (?:par|avec)|verifica[dt][oa] (?:por|con|com|da)|(?:verifiziert|geprüft) (?:durch|mit))\b/,
  )}[:*]{0,4}(?: {1,3}running:?)?`,
  "gi",
);

/** A heading, or a label before a list, under which everything is a proof. */
export const PROOF_HEADING = startsWith(
  /(?:how to |final |automated )?(?:verif|validat)/,
  /acceptance|success criteria|exit criteria|definition of done|(?:done|complete|finished) when|proof|test plan/,
  /(?:required )?checks?\b|(?:quality )?gates?\b|.{0,60}\b(?:must|should|ha(?:ve|s) to) (?:all )?(?:pass|succeed|exit 0)/,
);
/** A heading, or a label before a list, under which nothing is to be run. */
export const FORBIDDING_HEADING = startsWith(
  /out of scope|non-?goals?|not in scope|forbidden|known (?:failures|broken)/,
  /.{0,60}\b(?:do not|don['’]t|never)(?: (?:run|use|execute)(?: (?:any of )?(?:these|the following)(?: commands)?)?)?$/,
);

const AUXILIARIES =
  /(?:(?:must|should|shall|will|ha(?:s|ve) to|needs? to|to|still|all|both|each|also|now|again|always|continues? to|keeps?|then) ){0,3}/;

/** Follows a command that must succeed. */
export const PASSES = new RegExp(
  `^[ ,:]{0,3}${AUXILIARIES.source}${either(
    /(?:(?:tests|suite) (?:must |should )?)?pass(?:es|ing)?\b|succeed(?:s|ing)?\b|stops? failing|no longer fails/,
    /(?:exit(?:s|ing)?|return(?:s|ing)?|finish(?:es)?|ends?|completes?)(?: with)?(?: an?)?(?: exit)?(?: code| status)? (?:`?0|zero|cleanly|successfully)\b/,
    /(?:(?:is|are|be|stays?|remains?|comes? (?:out|back)|go(?:es)?|turns?|runs?) )?(?:all |still )?(?:green|happy|clean(?:ly)?)\b/,
    /(?:reports?|shows?|gives?|has|finds?|(?:\w+ )?with) (?:no|0|zero) (?:\w+ )?(?:error|warning|fail|issue|problem|offen[sc]e|violation|finding)/,
    /(?:runs?|completes?|finish(?:es)?) without (?:errors?|warnings?|fail)/,
    /(?:→|->|=>) ?(?:exit )?0\b/,
    /(?:(?:doit|doivent|debe|deben|deve|devem|muss|müssen|soll) )?(?:pass(?:er?|ent|a|ar|are|em)\b|pas(?:a|e|ar|en)\b|réussi|grün|besteh|durchl[äa]uf|erfolgreich)/,
    /(?:должен |должны )?(?:про(?:ход|йд|ш)|зел[её]н)/,
    /[^\s\w,.。，、]{0,6} ?(?:通[るりっら过過す]|成功|パス|통과|성공|exit(?: code)? 0|退出码为? ?0|全[绿綠])/,
  )}`,
  "i",
);

/** Follows a command of which the user expects certain output, which its exit code does not prove. */
export const SHOWS = new RegExp(
  `^ ${AUXILIARIES.source}(?:(?:is|are|be|stays?|comes? back) (?:empty|clean)|(?:show|print|list|output|return|find|report|hold|contain|match|give)(?:s|es|ing)?|has no)\\b`,
  "i",
);

/** Precedes a name that could be a mere word, and shows that it is meant as a command. */
export const RUNS = endsWith(
  /\b(?:run|runs|running|rerun|execute|lance|ejecuta|until|need|breaking|passes|pass)\b:? /,
  /(?:^|\n)\s{0,8}\$ /,
);
/** Precedes a command that is the object or the subject of a clause, as in "make make test pass". */
export const INTRODUCES = endsWith(/\b(?:make|keep|get|ensure|sure|that|so|when|once|if|fix|and|both) /);
/** Follows a command that is broken now. */
export const IS_BROKEN = startsWith(
  / (?:currently |still |now )?(?:fails|crashes|is (?:failing|broken|red))\b/,
  / (?:errors?|warnings?|failures?)\b/,
);

const NOT = /(?:\b(?:not|never|cannot|no need to|dont)|n['’]t)/.source;

/** Precedes a command that is not to be run, or is on its way out. */
export const FORBIDS = endsWith(
  new RegExp(
    `${NOT} (?:(?:ever|need to|have to|try to|bother|to|be) ){0,2}(?:run|running|rerun|execute|use|call|invoke|start|launch|worry about|with|verified by)(?: (?!(?:in|for|until|before|unless|but|and)\\b)[\\w-]+){0,3}?:? \\(?`,
  ),
  /\b(?:without|avoid|stop|no|hold off(?: on)?|refrain from) (?:running|using|calling) /,
  /\b(?:(?:stay|keep) (?:away from|off)|(?:steer|stay) clear of|hands off|never mind|other than|apart from|beware of) /,
  new RegExp(`${NOT} (?:touch|trigger|kick off|go near|bother(?: with)?|care about|need|want(?: you)?(?: to run)?) `),
  new RegExp(`(?<!${NOT} )\\b(?:forget(?: about)?|leave(?: out)?|omit|exclude) `),
  // A script runner's echo, in a paste that lost its line breaks.
  /@\d[\w.-]{0,20} [\w:-]{1,40} > /,
  new RegExp(`(?<!${NOT} )\\b(?:skip|ignore|avoid|except|replace|rename|remove|delete|drop) (?:the )?`),
  /\b(?:instead of|rather than|not|no need for|(?:migrate|switch|move)(?: [\w-]+){0,3} from) /,
  /\b(?:ne (?:pas )?(?:lance|exécute)[rz]?(?: pas)?|n['’]exécutez? pas|sans (?:lancer|exécuter)) /,
  /\b(?:no|sin|não|sem|non) (?:ejecut|corr|rod|execut|esegu)\w{1,4} /,
  /(?:не запуска\S{1,3}|(?:不要|不用|别|无需|禁止|请勿|不必)(?:运行|执行|跑|使用)?) ?/,
);
/** Precedes a command that is to be explained. */
export const EXPLAINS = endsWith(/\b(?:explain|describe|document)(?: to me)?(?: what| how| why)? /);
/** Before "`tsc` errors", these remove the errors and keep the command. */
export const REMOVES = endsWith(/\b(?:remove|delete|drop|avoid) (?:the )?/);
/** Follows a command that is not to be run, or is not expected to pass. */
export const IS_EXCUSED = startsWith(
  /[^.\n`]{0,60}\b(?:(?:do not|don['’]t|never|no need to) (?:run|use)|(?<!not |n['’]t )(?:skip|ignore)) (?:it|that)(?! (?:until|before))(?: *[.,;)\n]|$| (?:here|locally|for now|at all))/,
  / (?:(?:must|should|need) not|mustn['’]t|shouldn['’]t|cannot|can['’]t) (?:be )?(?:run|used|pass)\b/,
  / (?:(?:does|do) not|doesn['’]t|don['’]t) (?:have|need) to\b/,
  / (?:may|can|must|should|is (?:allowed|expected|known) to) (?:still )?(?:fail|stay red|keep failing)\b/,
  / is (?:not (?:required|needed)|out of scope|optional|off limits)\b/,
  / (?:must|should) exit (?:with )?(?:code |status )?(?:[1-9]|non-?zero)| exits non-?zero(?![^.]{0,40}\b(?:now|fix|make))/,
  / (?:bitte )?nicht (?:ausführen|starten|aus\b)/,
  /[ ,—–-]{1,3}(?:(?:лучше|пока|тоже) )?(?:не (?:надо |нужно )?(?:запуска|трога|гоня)|запускать не)/,
  /,? (?:no (?:lo|la) (?:ejecut|corr|toqu)|ne (?:le|la) (?:lance|exécute)|não (?:o )?(?:rode|execute)|non (?:eseguirlo|lanciarlo))/,
  /[ ，,]{0,2}(?:先|就|千万)?(?:不要|不用|别|请勿)(?:运行|执行|跑|动|碰)(?! ?[\w`])/,
  / ?[はをも]?(?:実行|使用|走らせ|使わ)(?:しない|せず|禁止|不要|ない)| ?[은는을를]? ?(?:실행|사용|돌리)(?:하)?지 ?[마말않]/,
);

/** Somewhere in what is said of a command, this warns the reader off it. */
export const WARNS_OFF = new RegExp(
  `(?<!${NOT} )\\b${either(
    /(?:(?:stay|keep) (?:away|off)|(?:steer|stay) clear)\b|hands off|off[- ]limits|not (?:yours|your (?:job|problem|concern))/,
    /(?:leave|skip|avoid|ignore|forget(?: about)?) (?:it|that|this)(?: one)?(?= *(?:$|[^\w\s])| (?:alone|be|out|to|for|and|please)\b)/,
    /(?:do not|don['’]?t|never|must not|mustn['’]t|no need to) (?:\w+ )?(?:run|use|touch|execute|start|trigger|try|bother with|worry about) (?:it|that|this)(?: one)?(?= *(?:$|[^\w\s])| (?:and|here|locally|yourself|please|for now|at all)\b)/,
    /(?:do not|don['’]?t) (?:run|bother) *(?:$|[.,;)])|(?:I|we)(?:['’]ll| will) (?:run|do|handle) (?:it|that)\b/,
    /is (?:for (?:CI|me|us|QA)|mine|CI[- ]only)\b|(?:only runs|runs only) (?:in|on)\b/,
  )}`,
  "i",
);
/** Despite what was said of it before, as in "passes, but stay away from it". */
export const OBJECTS = /\b(?:but|though|however)\b/i;
/** Precedes a command that someone else runs. */
export const OTHERS_RUN = endsWith(
  /(?<!\byou)(?:['’]ll| will|(?:['’]m| am|['’]re| are| is) going to) (?:\w+ )?(?:(?:re-?)?run|do|handle|take care of|kick off) (?:the )?/,
  /\b(?:let (?:me|us|CI|QA) (?:run|do|handle)|(?:I|we) can run|(?:CI|QA|pipeline|job|hook|jenkins|team) (?:\w+ )?(?:runs|handles|does|covers|takes care of)) (?:the )?/,
);
/** Follows a command that someone else runs. */
export const RUN_BY_OTHERS = startsWith(
  / (?:myself|ourselves)\b/,
  / (?:(?:is|gets|will be) (?:run|handled)|runs|will run) (?:later|nightly|by (?!you)|(?:in|on) CI)/,
);

/** Precedes a command that is to be fixed, or to be kept working. */
export const FIXES = endsWith(
  /\b(?:fix|repair|unbreak|resolve)(?: (?:the|all|any|failing|broken|flaky))*(?:(?: [\w-]+){1,3} (?:in|from|of))? /,
  /\b(?:without breaking|(?:not|don['’]t) break|(?:must|these|following) pass:?|until) /,
);
/** Somewhere in what is said of a command, this asks that it pass or be fixed. */
export const WANTS_IT =
  /\bfix (?:it|that|this|them|both|what(?:ever)?|(?:the|any|all) (?:failures?|errors?))\b|\b(?:it|they|that|which) (?:(?:must|should|has to|needs to) )?(?:pass(?:es)?|exits? 0|(?:is |be )?green)\b|^ to (?:verify|confirm|check)\b/i;
/** Somewhere in what is said of a command, this shows that it is a concern although someone else runs it. */
export const IS_A_CONCERN = /\b(?:it|that|which) (?:fails|is failing|is red|must|should)\b|\bmake it\b/i;
/** Follows a command that starts a clause of its own, and so is no item of the list before it. */
export const HAS_OWN_VERB = /^ (?:is|will|would|can|only|(?!plus|as\b|unless|afterwards|this)[a-z]+s)\b/;

/** All that stands between two commands of one list. */
export const JOINER =
  /^[ ,;、，+&/]{0,5}(?:(?:and|or|nor|plus|then|also|by|running|followed by|as well as|et|und|y|e|и|と|和|와|과|및)\b ?|[ии와과と和及] ?){0,3}$/i;
