import { countsOf, type Edit, type Unit, wordsOf } from './align.ts';

export type Versions<Value> = { base: Value; ours: Value; theirs: Value };

/** A stretch of the base, as each side left it. */
export interface Region<Item extends Unit> extends Versions<Item[]> {
  from: number;
  changedBy: 'nobody' | 'ours' | 'theirs' | 'both';
}

export function mapVersions<From, To>({ base, ours, theirs }: Versions<From>, map: (value: From) => To): Versions<To> {
  return { base: map(base), ours: map(ours), theirs: map(theirs) };
}

export function textOf(units: Unit[]): string {
  return units.map(({ text }) => text).join('');
}

function edited<Item extends Unit>(base: Item[], from: number, to: number, edits: Edit<Item>[]): Item[] {
  return [
    ...edits.flatMap((edit, at) => [...base.slice(edits[at - 1]?.to ?? from, edit.from), ...edit.units]),
    ...base.slice(edits.at(-1)?.to ?? from, to),
  ];
}

/** The whole base, cut so that edits which overlap, or insert at one spot, share a region. Edits that only touch do not. */
export function regionsOf<Item extends Unit>(base: Item[], ours: Edit<Item>[], theirs: Edit<Item>[]): Region<Item>[] {
  const groups: { from: number; to: number; ours: Edit<Item>[]; theirs: Edit<Item>[] }[] = [];
  const isOurs = new Set(ours);
  for (const edit of [...ours, ...theirs].toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    let group = groups.at(-1);
    if (!group || (edit.from >= group.to && edit.to > group.from)) {
      const end = group?.to ?? 0;
      if (edit.from > end) groups.push({ from: end, to: edit.from, ours: [], theirs: [] });
      groups.push((group = { from: edit.from, to: edit.to, ours: [], theirs: [] }));
    }
    group.to = Math.max(group.to, edit.to);
    group[isOurs.has(edit) ? 'ours' : 'theirs'].push(edit);
  }
  groups.push({ from: groups.at(-1)?.to ?? 0, to: base.length, ours: [], theirs: [] });
  return groups.map(({ from, to, ours: own, theirs: other }) => ({
    from,
    changedBy: own.length > 0 ? (other.length > 0 ? 'both' : 'ours') : other.length > 0 ? 'theirs' : 'nobody',
    base: base.slice(from, to),
    ours: edited(base, from, to, own),
    theirs: edited(base, from, to, other),
  }));
}

/** The regions into which one side moved words that the other removed. Taking both changes would bring those back. */
export function bringingBack<Item extends Unit>(regions: Region<Item>[]): Set<Region<Item>> {
  const wordsIn = (units: Unit[]): Set<string> => new Set(units.flatMap((unit) => [...wordsOf(unit)]));
  const shared = regions.filter(({ changedBy }) => changedBy === 'both');
  const gone = new Set(
    shared.flatMap(({ base, ours, theirs }) => [...wordsIn(base).difference(wordsIn([...ours, ...theirs]))]),
  );
  if (gone.size === 0) return new Set();
  const lacks = (side: 'ours' | 'theirs'): Set<string> => gone.difference(wordsIn(regions.flatMap((it) => it[side])));
  const [oursLacks, theirsLacks] = [lacks('ours'), lacks('theirs')];
  const gains = ({ base }: Region<Item>, units: Unit[], lacked: Set<string>): boolean =>
    !wordsIn(units).difference(wordsIn(base)).isDisjointFrom(lacked);
  return new Set(
    regions.filter(
      (it) => it.changedBy !== 'nobody' && (gains(it, it.ours, theirsLacks) || gains(it, it.theirs, oursLacks)),
    ),
  );
}

/** For each unit of the base, whether the edits replace or remove it. */
export function coveredBy(base: Unit[], edits: Edit[]): Uint8Array {
  const covered = new Uint8Array(base.length);
  for (const { from, to } of edits) covered.fill(1, from, to);
  return covered;
}

/**
 * The units that stand more than once, and that cannot be told from their twins any more: the other side changed
 * a neighbour, or added or removed a twin nearby.
 */
export function doubtfulTwins(base: Unit[], theirs: Unit[], edits: Edit[]): (at: number) => boolean {
  const counts = [base, theirs].map((units) => countsOf(units.map(({ key }) => key)));
  const isTwin = ({ key }: Unit): boolean => counts.some((count) => (count.get(key) ?? 0) > 1);
  const covered = coveredBy(base, edits);
  // Stretches are numbered, and end at each unit that is beyond doubt.
  const stretches = [0];
  for (const [at, unit] of base.entries())
    stretches.push(stretches[at]! + Number(!unit.isBlank && !covered[at] && !isTwin(unit)));
  const stirred = new Set(
    edits.flatMap(({ from, to, units }) =>
      [...base.slice(from, to), ...units].map(({ key }) => `${stretches[from]} ${key}`),
    ),
  );
  const isNeighbourChanged = (at: number, step: number): boolean => {
    let next = at + step;
    while (base[next]?.isBlank) next += step;
    return covered[next] === 1;
  };
  return (at) => {
    const unit = base[at]!;
    if (unit.isBlank || !isTwin(unit)) return false;
    return stirred.has(`${stretches[at]} ${unit.key}`) || isNeighbourChanged(at, -1) || isNeighbourChanged(at, 1);
  };
}
