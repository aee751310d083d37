import { createHash, hash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { keepWithin, MOST_BYTES_A_WEEK } from "./limits.ts";

// Git's pack and index formats, version 2: https://git-scm.com/docs/gitformat-pack
// Loose objects would cost a file and a disk block each.

const TYPE_CODES = { tree: 2, blob: 3 };
type ObjectType = keyof typeof TYPE_CODES;

const PACK_HEADER_BYTES = 12;
const INDEX_SIGNATURE = 0xff744f63;
const INDEX_NAMES_START = 8 + 256 * 4;
/** Writing a pack holds up the UI, so each is kept small. */
const MOST_PENDING = { bytes: 16 << 20, objects: 10_000 };

export function objectId(format: string, type: ObjectType, content: Buffer): string {
  return createHash(format).update(`${type} ${content.length}\0`).update(content).digest("hex");
}

function words(values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  for (const [at, value] of values.entries()) bytes.writeUInt32BE(value, at * 4);
  return bytes;
}

function packEntry(type: ObjectType, content: Buffer): Buffer {
  const header: number[] = [];
  let byte = (TYPE_CODES[type] << 4) | (content.length & 0x0f);
  for (let size = content.length >> 4; size > 0; size >>= 7) {
    header.push(byte | 0x80);
    byte = size & 0x7f;
  }
  return Buffer.concat([Buffer.from([...header, byte]), deflateSync(content, { level: 1, chunkSize: 1024 })]);
}

function packIndex(entries: Map<string, Buffer>, packChecksum: Buffer): Buffer {
  let end = PACK_HEADER_BYTES;
  const rows = [...entries].map(([id, entry]) => {
    end += entry.length;
    return { id, crc: crc32(entry), offset: end - entry.length };
  });
  rows.sort((a, b) => (a.id < b.id ? -1 : 1));
  const fanOut = new Array<number>(256).fill(0);
  for (const [at, { id }] of rows.entries()) fanOut.fill(at + 1, Number.parseInt(id.slice(0, 2), 16));
  return Buffer.concat([
    words([INDEX_SIGNATURE, 2, ...fanOut]),
    Buffer.from(rows.map(({ id }) => id).join(""), "hex"),
    words(rows.map(({ crc }) => crc)),
    words(rows.map(({ offset }) => offset)),
    packChecksum,
  ]);
}

/** The packs of one object folder. Several processes may add to it at once. */
export class Packs {
  readonly format: string;
  readonly #folder: string;
  readonly #pending = new Map<string, Buffer>();
  #pendingBytes = 0;
  readonly #indexesRead = new Set<string>();
  readonly #stored = new Set<string>();
  #storedBytes = 0;

  constructor(objects: string, format: string) {
    this.format = format;
    this.#folder = join(objects, "pack");
  }

  /** Learns what is on disk by now. */
  refresh(): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const idBytes = hash(this.format, "", "buffer").length;
    const isOurs = new RegExp(`^pack-[0-9a-f]{${idBytes * 2}}\\.idx$`);
    const names = new Set(readdirSync(this.#folder).filter((name) => isOurs.test(name)));
    if ([...this.#indexesRead].some((name) => !names.has(name))) this.#forget();
    for (const name of names) if (!this.#indexesRead.has(name)) this.#readIndex(name, idBytes);
  }

  #forget(): void {
    this.#indexesRead.clear();
    this.#stored.clear();
    this.#storedBytes = 0;
  }

  #readIndex(name: string, idBytes: number): void {
    const index = readFileSync(join(this.#folder, name));
    const end = INDEX_NAMES_START + index.readUInt32BE(INDEX_NAMES_START - 4) * idBytes;
    for (let at = INDEX_NAMES_START; at < end; at += idBytes) this.#stored.add(index.toString("hex", at, at + idBytes));
    this.#storedBytes += statSync(join(this.#folder, name.replace(/idx$/, "pack"))).size;
    this.#indexesRead.add(name);
  }

  has(id: string): boolean {
    return this.#stored.has(id) || this.#pending.has(id);
  }

  /** Returns the object's id. Git can read the object after `flush`. */
  add(type: ObjectType, content: Buffer, id: string = objectId(this.format, type, content)): string {
    if (this.has(id)) return id;
    keepWithin(MOST_BYTES_A_WEEK, this.#storedBytes);
    const entry = packEntry(type, content);
    this.#pending.set(id, entry);
    this.#pendingBytes += entry.length;
    if (this.#pendingBytes > MOST_PENDING.bytes || this.#pending.size > MOST_PENDING.objects) this.flush();
    return id;
  }

  flush(): void {
    if (this.#pending.size === 0) return;
    const pack = Buffer.concat([Buffer.from("PACK"), words([2, this.#pending.size]), ...this.#pending.values()]);
    const checksum = hash(this.format, pack, "buffer");
    const name = `pack-${checksum.toString("hex")}`;
    // Git finds a pack by its index, so that goes last.
    this.#writeWithChecksum(`${name}.pack`, pack);
    this.#writeWithChecksum(`${name}.idx`, packIndex(this.#pending, checksum));
    this.#pending.clear();
    this.#pendingBytes = 0;
    this.#readIndex(`${name}.idx`, checksum.length);
  }

  #writeWithChecksum(name: string, content: Buffer): void {
    const draft = join(this.#folder, `draft-${randomUUID()}`);
    writeFileSync(draft, Buffer.concat([content, hash(this.format, content, "buffer")]), { mode: 0o600 });
    renameSync(draft, join(this.#folder, name));
  }
}
