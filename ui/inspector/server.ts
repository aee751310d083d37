import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { chartNames } from "../../machines/world.ts";
import { packageRoot } from "../../persistence/resources.ts";
import type { About } from "./protocol.ts";
import type { Timeline } from "./timeline.ts";

const HEADERS = {
  // The diagrams carry their own <style>, so that they also stand alone in the manual.
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** All that is ever read from disk, by its name in the address. */
const FILES: [name: string, path: string][] = [
  ["", "resources/inspector/index.html"],
  ["page.js", "dist/inspector-page.js"],
  ...["page.css", "icon.svg", ...chartNames.map((name) => `charts/${name}.svg`)].map((name): [string, string] => [
    name,
    `resources/inspector/${name}`,
  ]),
];

export interface Source extends Omit<About, "charts"> {
  timeline: Timeline;
  /** Sends one of a step's `choices`. False if it has no such choice. Without this, the page can change nothing. */
  choose?(step: number, choice: string): boolean;
}

export interface Served {
  url: string;
  /** An address that leads to `url` once. For a browser's command line, which other users of the machine can read. */
  invitation(): string;
  server: Server;
  close(): void;
}

const secretPath = (): string => `/${randomBytes(16).toString("hex")}/`;

/** A site can point its own name at 127.0.0.1, but cannot make the browser send these. Any port, for `ssh -L`. */
function isLocal({ headers: { host = "" } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost):\d+$/.test(host);
}

function startsWith(path: string, secret: Buffer): boolean {
  const given = Buffer.from(path).subarray(0, secret.length);
  return given.length === secret.length && timingSafeEqual(given, secret);
}

/** Serves the page on a free loopback port, to whoever has its address. */
export async function serve({ timeline, choose, ...source }: Source): Promise<Served> {
  const files = new Map(
    FILES.map(([name, path]) => [name, { type: TYPES[extname(path)], body: readFileSync(join(packageRoot, path)) }]),
  );
  const prefix = Buffer.from(secretPath());
  const invitations = new Set<string>();
  const streams = new Set<ServerResponse>();
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function stream(response: ServerResponse): void {
    const send = (name: string, data: object) =>
      response.writableEnded || response.write(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" });
    send("about", { ...source, charts: chartNames } satisfies About);
    const unwatch = timeline.watch((update) => send("update", update));
    streams.add(response.on("close", () => streams.delete(response) && unwatch()));
  }

  function answer(request: IncomingMessage, response: ServerResponse): void {
    const reply = (status: number, body: string | Buffer, type = "text/plain"): void =>
      void response.writeHead(status, { ...HEADERS, "content-type": type }).end(body);
    const path = request.url ?? "";
    const [name = "", search] = path.slice(prefix.length).split("?");
    const query = new URLSearchParams(search);
    const file = files.get(name);
    const route = `${request.method} ${file ? "file" : name}`;

    if (!isLocal(request)) reply(403, "The inspector answers only as 127.0.0.1 or localhost.");
    else if (invitations.delete(path)) response.writeHead(303, { ...HEADERS, location: String(prefix) }).end();
    else if (!startsWith(path, prefix)) reply(403, "Open the whole address that statecraft printed.");
    else if (file && route === "GET file") reply(200, file.body, file.type);
    else if (route === "GET steps") stream(response);
    else if (route === "POST choose" && choose?.(Number(query.get("step")), query.get("choice") ?? "")) reply(204, "");
    else reply(404, "There is no such page.");
  }

  return {
    url: `${origin}${prefix}`,
    server,
    invitation() {
      const path = secretPath();
      invitations.add(path);
      return `${origin}${path}`;
    },
    close() {
      // Flushes the session's last steps.
      for (const response of streams) response.end();
      server.close();
      server.closeAllConnections();
    },
  };
}
