import type { Json, JsonObject } from '../../common/json.ts';
import { startOf } from '../../common/text.ts';
import type { Panel, RecordId, SiteRecord } from '../contract/panel.ts';
import { listQuery, readQuery, readRecords, recordsOf, toRecord } from './records.ts';
import { RECORDS_PER_READ } from './rest/by-id.ts';
import { readList } from './rest/paging.ts';
import type { RestApi } from './rest/rest-api.ts';
import { listOf, shapeOf } from './schema/shape.ts';

/** How many records are looked through for what WordPress's own search does not cover. */
export const MAX_SCANNED_RECORDS = 5000;

/** The fields that WordPress's own search covers. */
const SEARCHED: Partial<Record<string, string[]>> = {
  post: ['title', 'content', 'excerpt'],
  media: ['title', 'caption', 'description'],
  comment: ['content', 'author_name', 'author_email', 'author_url'],
};
const FEW_TERMS = 3;
const ALIKE_LENGTH = 5;
const NOT_PROSE = ['slug', 'template'];

/** `gaps` are what this search missed, beyond what WordPress never shows. `scanned` are the records looked through. */
type Findings = { records: SiteRecord[]; gaps: string[]; scanned: JsonObject[] };

export function holdsAny(value: Json | undefined, spellings: string[]): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).some((part) => holdsAny(part, spellings));
  const text = String(value).toLowerCase();
  return spellings.some((spelling) => text.includes(spelling.toLowerCase()));
}

/**
 * The longest part of `text` that reaches the database unchanged. WordPress strips tags, escapes and runs of
 * spaces from a search, and in a search of posts reads a leading hyphen as "without" and splits unquoted words.
 */
export function searchTerm(text: string, ofPosts = true): string {
  const parts = text.split(/["<>%\\\t\r\n]| {2,}/).map((part) => /[^\s'-](?:.*[^\s'])?/s.exec(part)?.[0] ?? '');
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best));
  const term = startOf(longest, 200);
  return ofPosts && /[ ,+]/.test(term) ? `"${term}"` : term;
}

function commonStart(texts: string[]): string {
  return texts.reduce((start, text) => {
    let length = 0;
    while (length < start.length && start[length] === text[length]) length++;
    return start.slice(0, length);
  });
}

/** `alsoScanned` are fields that the caller wants of the newest records, whether or not those match. */
export async function searchPanel(
  api: RestApi,
  panel: Panel,
  spellings: string[],
  limit: number,
  alsoScanned: string[] = [],
): Promise<Findings> {
  const shape = shapeOf(panel);
  const gaps = shape.ownOnly ? [`${shape.title} that other users wrote`] : [];
  const capped = <Item>(found: Item[]): Item[] => {
    if (found.length > limit) gaps.push(`${shape.title} past the first ${limit} that match`);
    return found.slice(0, limit);
  };
  if (listOf(shape).paging === 'none') {
    const all = await recordsOf(api, panel, (await readList(api, listOf(shape), readQuery(shape))).items);
    const closed = shape.adapter === 'widget' ? all.filter(({ values }) => values.instance === undefined) : [];
    if (closed.length > 0)
      gaps.push(`widgets that do not show their settings (${closed.map(({ id }) => id).join(', ')})`);
    return { records: capped(all.filter(({ values }) => holdsAny(values, spellings))), gaps, scanned: [] };
  }

  const terms = [...new Set(spellings.map((spelling) => searchTerm(spelling, shape.adapter !== 'comment')))];
  // Each term costs the site a request and a pass over its whole table, so a small panel is cheaper to read.
  const count = { ...listQuery(shape, []), per_page: 1 };
  const total = terms.length > FEW_TERMS ? (await api.page(shape.route, count)).total : Infinity;
  if (total === 0) return { records: [], gaps, scanned: [] };
  const isSmall = total <= Math.min(terms.length * RECORDS_PER_READ, MAX_SCANNED_RECORDS);
  // PHP takes "0" for no search at all.
  const isSearchable = !isSmall && terms.every((term) => term !== '' && term !== '0');
  const searched = isSearchable ? (SEARCHED[shape.adapter] ?? []) : [];
  const fields = (panel.schema.form?.fields ?? [])
    .filter(({ type, readOnly }) => ['text', 'html', 'json'].includes(type) && !readOnly)
    .map(({ name }) => name)
    .filter((name) => !searched.includes(name) && !NOT_PROSE.includes(name))
    .concat(alsoScanned);
  const newestFirst = { orderby: 'id', order: 'desc' };

  const search = async (term: string): Promise<RecordId[]> => {
    const { items } = await api.all(shape.route, { ...listQuery(shape, []), ...newestFirst, search: term }, limit + 1);
    return items.map(({ id }) => id as RecordId);
  };
  // One search that finds nothing rules out every term that starts so, as the files of one import do.
  const searchAlike = async (alike: string[]): Promise<RecordId[]> => {
    const start = searchTerm(commonStart(alike), shape.adapter !== 'comment');
    const isRuledOut =
      terms.length > FEW_TERMS &&
      alike.length > 1 &&
      (await api.bulk.add(() => api.page(shape.route, { ...count, search: start }))).total === 0;
    return isRuledOut ? [] : (await Promise.all(alike.map(search))).flat();
  };
  const groups = Map.groupBy(searched.length > 0 ? terms : [], (term) => term.slice(0, ALIKE_LENGTH));
  const scan = async (): Promise<JsonObject[]> => {
    const query = { ...listQuery(shape, fields), ...newestFirst };
    const { items, complete } = await api.all(shape.route, query, MAX_SCANNED_RECORDS);
    if (!complete) gaps.push(`${fields.join(', ')} of all but the newest ${MAX_SCANNED_RECORDS} ${shape.title}`);
    return items;
  };
  const [found, scanned] = await Promise.all([
    Promise.all(groups.values().map(searchAlike)),
    fields.length > 0 ? scan() : [],
  ]);
  const matching = scanned.filter((item) => holdsAny(toRecord(panel, item).values, spellings));
  const ids = new Set([...found.flat(), ...matching.map(({ id }) => id as RecordId)]);
  return { records: await readRecords(api, panel, capped([...ids])), gaps, scanned };
}
