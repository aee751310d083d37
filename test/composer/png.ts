import { crc32, deflateSync } from "node:zlib";

/** An RGB PNG whose pixel at x, y is `colour(x, y)`. */
export function png(width, height, colour = (_x, _y) => [255, 0, 0]) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const row = (y) => Buffer.from([0, ...Array.from({ length: width }, (_, x) => colour(x, y)).flat()]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(Array.from({ length: height }, (_, y) => row(y))))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
