import { hash } from 'node:crypto';

/** Choices that follow from the seed alone. */
export function seededDice(seed: number) {
  let thrown = 0;
  const below = (limit: number) => hash('sha256', `${seed} ${thrown++}`, 'buffer').readUInt32BE() % limit;
  return {
    below,
    chance: (percent: number) => below(100) < percent,
    pick: <Item>(items: readonly Item[]): Item => items[below(items.length || 1)]!,
  };
}

/** Every seed of a range such as `100-400`, or the one of `7`. */
export function seedsIn(range: string) {
  const [first = 1, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
