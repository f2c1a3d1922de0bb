export const row = (label: string, ...cells: string[]) =>
  console.log(label.padEnd(40) + cells.map((cell) => cell.padStart(20)).join(''));
export const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
