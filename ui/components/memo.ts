/** Keeps the last result of a layout that is too slow for every frame, until its inputs change. */
export function memo<Inputs extends unknown[], Result>(
  layOut: (...inputs: Inputs) => Result,
): (...inputs: Inputs) => Result {
  let last: { inputs: Inputs; result: Result } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, index) => input === inputs[index])) last = { inputs, result: layOut(...inputs) };
    return last.result;
  };
}
