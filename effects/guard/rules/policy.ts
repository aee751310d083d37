import type { RuleId, Verdict } from "../../../persistence/settings/guard.ts";

export type { RuleId, Verdict };

export interface Rule {
  verdict: Verdict;
  /** Completes "This call …", for the user and the model. */
  reason: string;
  /** The safe way, for the model. */
  instead: string;
}

const block = (reason: string, instead: string): Rule => ({ verdict: "block", reason, instead });
const confirm = (reason: string, instead: string): Rule => ({ verdict: "confirm", reason, instead });

export const LEAVE_IT = "Leave this step to the user, and give them the exact command in your report.";
const OWN_PROCESS = "Stop only a process you started, by the id you saved (`cmd & echo $!`), or use another port.";
const NAMES_ONLY =
  "Use a secret without showing it (`source .env && cmd`), list names only (`cut -d= -f1 .env`), or read an example file.";

/** Every rule and its default verdict. commands.ts and output.ts say which commands meet it. */
export const POLICY = {
  "force-push": block("overwrites history on a remote", "Add a new commit instead, or leave the push to the user."),
  "hard-reset": block(
    "throws away uncommitted work",
    "Use `git stash`, `git revert` or `git reset --keep`, which lose nothing.",
  ),
  "forced-clean": block(
    "deletes untracked files for good",
    "List them with `git clean -n` and remove by name those you made, or use `git stash -u`.",
  ),
  "kill-by-port": block("kills whichever process holds a port", OWN_PROCESS),
  "broad-delete": block(
    "deletes a home, system or parent folder",
    "Remove only what you made, by its exact path inside the project.",
  ),
  disk: block("overwrites a disk", LEAVE_IT),
  "secret-store": block(
    "reads a secret out of its store",
    "Hand it straight to the program that needs it, as `op run -- cmd` and `fnox exec -- cmd` do.",
  ),
  "secret-file": block("shows a file of secrets", NAMES_ONLY),
  environment: block(
    "shows secrets from the environment",
    'Print one harmless variable (`printenv PATH`), list names (`env | cut -d= -f1`), or test with `[ -n "$NAME" ]`.',
  ),

  "possible-secret": confirm("shows something that often holds secrets", NAMES_ONLY),
  "secret-copy": confirm("writes a secret into an ordinary file", NAMES_ONLY),
  push: confirm("pushes to a remote", "Commit locally, and say in your report that the push is left to do."),
  publish: confirm("publishes, releases or closes something for other people", LEAVE_IT),
  "in-place-edit": confirm("rewrites files in place, unseen", "Use the edit tool."),
  privilege: confirm("runs as another user", "Work without root, inside the project, or leave this step to the user."),
  permissions: confirm(
    "opens or changes permissions widely",
    "Grant the least that works, such as `chmod u+x` or 755, on the files that need it.",
  ),
  "recursive-delete": confirm(
    "deletes a whole tree of files",
    "Remove single files by name, use the project's own clean script, or work in a fresh folder (`mktemp -d`).",
  ),
  "git-discard": confirm(
    "discards uncommitted changes",
    "Set them aside with `git stash push -- <path>`, or undo your own change with the edit tool.",
  ),
  "git-drop": confirm("drops commits or the means to recover them", "Leave them; they do no harm where they are."),
  "kill-by-name": confirm("kills every process that matches, not only its own", OWN_PROCESS),
  "remote-code": confirm(
    "runs code that nobody has read",
    "Use the project's package manager, or save the script to a file and read it first.",
  ),
  infrastructure: confirm("changes or deletes containers, clusters or cloud resources", LEAVE_IT),
  database: confirm("wipes data in a database", "Work on a new scratch database, or leave this step to the user."),
  system: confirm("stops or reconfigures this machine or its services", LEAVE_IT),
  "own-settings": confirm("changes the guard's settings, hooks or approvals", "Tell the user which change you need."),
  powershell: confirm("is for a Windows shell, which the guard cannot read", "Use the bash, read and edit tools."),
  unreadable: confirm("cannot be read as Bash", "Correct its syntax, or split it into simpler commands."),
} satisfies Record<RuleId, Rule>;
