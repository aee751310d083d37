/** Facts about the working folder. Paths are relative to it. */
export interface Project {
  hasProgram(name: string): boolean;
  isFolder(path: string): boolean;
  read(path: string): string | null;
}
