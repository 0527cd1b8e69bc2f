import type { Summary } from './summary.ts';

/** The gravest first. */
export const ODDITIES = [
  'emptied',
  'otherKind',
  'otherFields',
  'overwrites',
  'larger',
  'smaller',
  'otherValue',
] as const;

export type Oddity = (typeof ODDITIES)[number];

/** What at least this share of the records have in common is the rule. */
const MOST = 0.8;
const SIZE_FACTOR = 3;
/** In characters. Short words differ threefold without being odd. */
const NOTABLE_SIZE = 20;

const TRAITS: [Oddity, (summary: Summary) => string][] = [
  ['otherKind', ({ kind }) => kind],
  ['otherFields', ({ fields }) => fields.map(({ name }) => name).join()],
  ['otherValue', ({ fields }) => fields.map(({ deed }) => deed).join()],
];

const sizeOf = ({ fields }: Summary): number => fields.reduce((sum, { size }) => sum + size, 0);
const empties = ({ fields }: Summary): boolean => fields.some(({ isEmptied }) => isEmptied);
const overwrites = ({ fields }: Summary): boolean => fields.some(({ was }) => was === 'filled');

/** Answers how a change differs from most of these, if it does. */
export function oddityAmong(all: Summary[]): (summary: Summary) => Oddity | undefined {
  const isRule = (count: number): boolean => count >= MOST * all.length;
  const isException = (has: (summary: Summary) => boolean): boolean => isRule(all.length - all.filter(has).length);
  const rules = TRAITS.flatMap(([oddity, traitOf]) => {
    const [usual] = [...Map.groupBy(all, traitOf)].find(([, { length }]) => isRule(length)) ?? [];
    return usual === undefined ? [] : { oddity, traitOf, usual };
  });
  const median = all.map(sizeOf).toSorted((a, b) => a - b)[all.length >> 1] ?? 0;
  const [isEmptyingOdd, isOverwritingOdd] = [isException(empties), isException(overwrites)];
  const exceeds = (one: number, other: number): boolean => one > SIZE_FACTOR * other && one - other > NOTABLE_SIZE;
  return (summary) => {
    const found = new Set(rules.flatMap(({ oddity, traitOf, usual }) => (traitOf(summary) === usual ? [] : oddity)));
    if (isEmptyingOdd && empties(summary)) found.add('emptied');
    if (isOverwritingOdd && overwrites(summary)) found.add('overwrites');
    if (exceeds(sizeOf(summary), median)) found.add('larger');
    if (exceeds(median, sizeOf(summary))) found.add('smaller');
    return ODDITIES.find((oddity) => found.has(oddity));
  };
}
