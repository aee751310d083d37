import { setTimeout as sleep } from "node:timers/promises";

// A Pi extension. Loaded before ours, it keeps a new session starting while Pi already takes input.
export default function register(pi) {
  pi.on("session_start", ({ reason }) => (reason === "new" ? sleep(1000) : undefined));
}
