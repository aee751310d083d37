import { AgentSession, type ExtensionContext } from "@earendil-works/pi-coding-agent";

export class SessionOutOfReach extends Error {
  constructor() {
    super("Nothing was sent or run, since other extensions' hooks cannot be reached on this Pi. Update pi-statecraft.");
  }
}

/**
 * The session behind a context, which Pi does not hand to an extension. `ctx.getContextUsage()` calls the session's
 * method of that name, so for the length of that one synchronous call the method is replaced by one that notes `this`.
 * Throws `SessionOutOfReach` on a Pi that is built otherwise.
 */
export function sessionOf(ctx: ExtensionContext): AgentSession {
  const { prototype } = AgentSession;
  const original = prototype.getContextUsage;
  let session: AgentSession | undefined;
  function noteSession(this: AgentSession): undefined {
    session = this;
  }
  // Unlike an assignment, this does not throw on a frozen prototype.
  Reflect.set(prototype, "getContextUsage", noteSession);
  try {
    ctx.getContextUsage();
  } finally {
    Reflect.set(prototype, "getContextUsage", original);
  }
  if (!session) throw new SessionOutOfReach();
  return session;
}
