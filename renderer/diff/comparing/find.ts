import { INVISIBLE, nameOfInvisible } from '../reading/invisible.ts';
import { textOf } from '../reading/lines.ts';
import { type Feature, type Reading, readHtml } from '../reading/read-html.ts';

type Read = Pick<Reading, 'lines' | 'features'>;

export interface Finding extends Feature {
  fate: 'added' | 'removed';
}

/** The gravest first, so that a heap of links cannot push a script out of sight. */
const ORDER: Finding['kind'][] = ['script', 'hidden', 'invisible', 'embed', 'style', 'link', 'image'];

export function byGravity(one: Finding, other: Finding): number {
  return ORDER.indexOf(one.kind) - ORDER.indexOf(other.kind);
}

/** The items of `all` beyond those of `others`, counting repeats. */
function surplus<Item>(all: Item[], others: Item[]): Item[] {
  const unmatched = Map.groupBy(others, (item) => JSON.stringify(item));
  return all.filter((item) => unmatched.get(JSON.stringify(item))?.pop() === undefined);
}

function addedInvisibles(before: string, after: string): string[] {
  return surplus(after.match(INVISIBLE) ?? [], before.match(INVISIBLE) ?? []).map(nameOfInvisible);
}

/** What deserves a second look. Plain text is read as HTML too, since a site may print a title with the tags in it. */
export function findingsOf(
  before: string,
  after: string,
  old: Read = readHtml(before),
  asked: Read = readHtml(after),
): Finding[] {
  const drawn = ({ lines }: Read): string => textOf(lines.flatMap((line) => line.runs));
  // Drawn text holds the marks that were written as entities; source, those inside an attribute.
  const names = new Set([...addedInvisibles(drawn(old), drawn(asked)), ...addedInvisibles(before, after)]);
  const invisibles: Feature[] = names.size > 0 ? [{ kind: 'invisible', text: [...names].join(', ') }] : [];
  const withFate = (features: Feature[], fate: Finding['fate']): Finding[] => features.map((one) => ({ ...one, fate }));
  return [
    ...withFate(surplus(old.features, asked.features), 'removed'),
    ...withFate([...invisibles, ...surplus(asked.features, old.features)], 'added'),
  ].toSorted(byGravity);
}
