import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Follows links as far as the path exists. Throws on a link that leads nowhere. */
function followed(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(followed(dirname(path)), basename(path));
}

/** Where `path` really is, or would be. Throws if that is outside the project. */
export function insideProject(cwd: string, path: string): string {
  const real = followed(resolve(cwd, path));
  const way = relative(realpathSync(cwd), real);
  if (way.split(sep)[0] === ".." || isAbsolute(way)) throw new Error(`${path} leads outside the project`);
  return real;
}
