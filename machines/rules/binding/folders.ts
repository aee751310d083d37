// The folder that the prose gives a command: "npm test in packages/api".
import type { Mention } from "./mentions.ts";
import type { Project } from "./project.ts";

const PLACE = /(?:in|from|inside|within|under) (?:the )?`?([\w.@][\w./@-]*)`?( (?:folder|directory|dir)\b)?/.source;
const AFTER = new RegExp(
  String.raw`^ \(?(?:(?:must |should |to )?(?:pass(?:es|ing)?|exits? 0|(?:is )?green|run) )?${PLACE}`,
);
const BEFORE = new RegExp(`\\b${PLACE}[,:]? (?:run |make |get )?$`, "i");

export function folderOf({ before, after, code }: Mention, project: Project): string | null {
  const opening = BEFORE.exec(before);
  // "Fix the bug in lib/cart, npm test must pass" says where the bug is.
  const opensClause = opening && /(?:^|[.,;:] |\b(?:and|then) )$/.test(before.slice(0, opening.index));
  const [, name = "", isCalledOne] = AFTER.exec(after) ?? (opensClause ? opening : []);
  const path = name.replace(/\.+$/, "");
  if (!path || /^\(?cd /.test(code) || /^(?:root|repo|project|current|same|this|that|its|working)$/.test(path))
    return null;
  // Sources and tests are what a command looks at, and not where it runs.
  if (/^(?:\.\/)?(?:src|lib|tests?|spec)(?:\/|$)/.test(path)) return null;
  const looksLikeOne = path.includes("/") && !/\.\w+$|^[A-Z]+\/[A-Z]+$/.test(path);
  return isCalledOne || looksLikeOne || project.isFolder(path) ? path.replace(/\/$/, "") : null;
}
