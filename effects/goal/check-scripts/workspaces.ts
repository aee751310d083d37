import { asObject, asStrings, type JsonObject } from "../../../machines/rules/json.ts";
import { baseName, resolvePath } from "../../guard/rules/paths.ts";
import { matchesGlob, type Project, parentOf } from "./project.ts";

export const manifestOf = (project: Project, folder: string): JsonObject =>
  project.readObject(resolvePath(folder, "package.json"));

function patternsAt(project: Project, folder: string): string[] {
  const { workspaces } = manifestOf(project, folder);
  const yaml = project.disk.read(resolvePath(folder, "pnpm-workspace.yaml")) ?? "";
  const listed = yaml.split(/^(?=\w)/m).find((section) => section.startsWith("packages:")) ?? "";
  return [
    ...asStrings(asObject(workspaces).packages ?? workspaces),
    ...asStrings(project.readObject(resolvePath(folder, "lerna.json")).packages),
    ...(listed.replace(/^packages:|#.*/g, "").match(/[!\w.*@][^\s"',\]]*/g) ?? []),
  ];
}

/** The folders of the packages in the workspace that `folder` belongs to. */
export function workspacesOf(project: Project, folder: string): string[] {
  const patterns = patternsAt(project, folder);
  if (patterns.length === 0) return folder === "/" ? [] : workspacesOf(project, parentOf(folder));
  const foldersOf = (globs: string[]): string[] => globs.flatMap((glob) => project.glob(folder, glob));
  const excluded = new Set(foldersOf(patterns.filter((glob) => glob[0] === "!").map((glob) => glob.slice(1))));
  return foldersOf(patterns.filter((glob) => glob[0] !== "!")).filter(
    (member) => !excluded.has(member) && project.find(member, ["package.json", "project.json"]),
  );
}

/** `members` and the workspaces that they depend on. */
export function withDependencies(project: Project, members: string[], all: string[]): string[] {
  const byName = new Map(all.map((member) => [manifestOf(project, member).name, member]));
  const found = new Set(members);
  for (const member of found) {
    const { dependencies, devDependencies } = manifestOf(project, member);
    for (const name of Object.keys({ ...asObject(dependencies), ...asObject(devDependencies) })) {
      const dependency = byName.get(name);
      if (dependency) found.add(dependency);
    }
  }
  return [...found];
}

/** Those that the selectors pick by name or path, or all if there are none. */
export function selectWorkspaces(project: Project, cwd: string, selectors: string[]): string[] {
  const all = workspacesOf(project, cwd);
  const pick = (selector: string): string[] => {
    const glob = selector.replace(/^\.\.\.\^?|\^?\.\.\.$|\[.*\]|[{}]/g, "") || "*";
    const path = resolvePath(cwd, glob);
    const picked = all.filter((member) => {
      const [name = baseName(member)] = asStrings(manifestOf(project, member).name);
      const isNamed = matchesGlob(glob, name, ".*") || matchesGlob(glob, baseName(name));
      return isNamed || matchesGlob(path, member) || member.startsWith(`${path}/`);
    });
    return selector.endsWith("...") ? withDependencies(project, picked, all) : picked;
  };
  const wanted = selectors.filter((selector) => selector[0] !== "!");
  const unwanted = new Set(selectors.filter((selector) => selector[0] === "!").flatMap((text) => pick(text.slice(1))));
  return (wanted.length > 0 ? wanted.flatMap(pick) : all).filter((member) => !unwanted.has(member));
}
