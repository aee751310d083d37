/** A program's arguments, split by which of its options take a value. */
export class Options {
  operands: string[] = [];
  readonly #given: [name: string, value: string][] = [];

  /** `valued` lists those options. With `stopAtOperand`, all from the first operand on is the started program's. */
  constructor(args: string[], valued: string, stopAtOperand = false) {
    const takesValue = valued.split(" ");
    for (let at = 0; at < args.length; at++) {
      const word = args[at] ?? "";
      if (word === "--" || (stopAtOperand && !word.startsWith("-"))) {
        this.operands = this.operands.concat(args.slice(word === "--" ? at + 1 : at));
        break;
      }
      const [, name = word, attached] = /^(-[^=]+)=(.*)/s.exec(word) ?? [];
      if (!word.startsWith("-")) this.operands.push(word);
      else if (attached !== undefined) this.#given.push([name, attached]);
      else if (takesValue.includes(word)) this.#given.push([word, args[++at] ?? ""]);
      else if (takesValue.includes(word.slice(0, 2))) this.#given.push([word.slice(0, 2), word.slice(2)]);
      else this.#given.push([word, ""]);
    }
  }

  values(names: string): string[] {
    return this.#given.filter(([name]) => names.split(" ").includes(name)).map(([, value]) => value);
  }

  has(names: string): boolean {
    return this.values(names).length > 0;
  }
}
