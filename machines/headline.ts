/** How a workflow stands, in a line. The inspector's page is compiled with this file, so it imports nothing. */
export interface Headline {
  tone: "idle" | "running" | "waiting" | "stopped" | "done";
  text: string;
}
