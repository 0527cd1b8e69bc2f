export type Unit = 'ms' | 'MiB' | 'bytes';

export interface Comparison {
  work: string;
  unit: Unit;
  ours: number[];
  against: string;
  theirs: number[];
  /** How many times smaller our figure should be, by how much it may be larger, or what it should stay under. */
  target?: { times?: number; within?: number; under?: number };
}

export interface Figure {
  work: string;
  unit: Unit;
  values: number[];
  limit?: number;
}

export function quantile(values: number[], share: number) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)]! + (sorted[Math.ceil(at)]! - sorted[Math.floor(at)]!) * (at % 1);
}

export const median = (values: number[]) => quantile(values, 0.5);

export async function milliseconds(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the ways in turn, forwards and backwards by round, so that none always follows another. Each answers its own figure. */
export async function alternate<Name extends string>(
  { rounds, warmUp = 0 }: { rounds: number; warmUp?: number },
  ways: Record<Name, (round: number) => Promise<number>>,
) {
  const names = Object.keys(ways) as Name[];
  const figures = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<Name, number[]>;
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) {
      const figure = await ways[name](round);
      if (round >= warmUp) figures[name].push(figure);
    }
  }
  return figures;
}

export const rounded = (value: number) =>
  value.toLocaleString('en', Math.abs(value) < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });

/** The median and the spread: the whole range of a few runs, and the middle half of many. */
export function described(values: number[], unit: Unit) {
  const edge = values.length < 10 ? 0 : 0.25;
  const [low, high] = [edge, 1 - edge].map((share) => rounded(quantile(values, share)));
  return `${rounded(median(values))} ${unit}${low === high ? '' : ` (${low} to ${high})`}`;
}

const verdict = (target: string, isMet: boolean) => `${target}: ${isMet ? 'met' : '**missed**'}`;

const underVerdict = (values: number[], unit: Unit, limit?: number) =>
  limit ? verdict(`under ${rounded(limit)} ${unit}`, median(values) < limit) : '';

/** Shows each row as it is measured, and gathers the rows into Markdown tables. */
export class Report {
  readonly #tables = new Map<string, string[]>();

  row(cells: Record<string, string | number>) {
    const line = (parts: unknown[]) => `| ${parts.join(' | ')} |`;
    const headings = Object.keys(cells);
    const head = `${line(headings)}\n${line(headings.map(() => '---'))}`;
    this.#tables.set(head, [...(this.#tables.get(head) ?? []), line(Object.values(cells))]);
    console.error(`  ${Object.values(cells).join(' | ')}`);
  }

  compare({ work, unit, ours, against, theirs, target = {} }: Comparison) {
    const [ratio, added] = [median(theirs) / median(ours), median(ours) - median(theirs)];
    const digits = { maximumFractionDigits: ratio < 3 ? 2 : ratio < 20 ? 1 : 0 };
    const { times, within, under } = target;
    this.row({
      Work: work,
      Paneldesk: described(ours, unit),
      Against: against,
      'Its figure': described(theirs, unit),
      Ratio: within ? `${added < 0 ? '' : '+'}${rounded(added)} ${unit}` : `${ratio.toLocaleString('en', digits)}×`,
      Target: [
        times && verdict(`${times}×`, ratio >= times),
        within && verdict(`within ${within} ${unit}`, added <= within),
        underVerdict(ours, unit, under),
      ].join(''),
    });
  }

  figure({ work, unit, values, limit }: Figure) {
    this.row({ Work: work, Paneldesk: described(values, unit), Target: underVerdict(values, unit, limit) });
  }

  toString() {
    return [...this.#tables].map(([head, rows]) => [head, ...rows].join('\n')).join('\n\n');
  }
}
