import type { FileUse, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Reference } from '../records/extract.ts';
import type { Records } from '../records/records.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { isCopyOf, lastPartOf, type Place, placeOf } from './addresses.ts';

const MAX_USES = 500;
const LINKS_AT_ONCE = 500;
const ROLELESS_NAMED = 10;

/** A reference, with the record that makes it. */
export type Mention = Reference & { panel: string; id: RecordId; title: string };

const MENTIONS = `SELECT refs.key, field, kind, target, detail, name AS panel, entries.id, title FROM refs
  CROSS JOIN headings USING (key) CROSS JOIN entries USING (key) CROSS JOIN sources ON sources.id = source WHERE NOT trashed`;

/** One use for each field of a record, and a certain one before a possible one. */
function toUses(mentions: Mention[], judge: (mention: Mention) => 'certain' | 'possible' | false): FileUse[] {
  const uses = new Map<string, FileUse>();
  for (const mention of mentions) {
    const { panel, id, title, field } = mention;
    const [verdict, key] = [judge(mention), JSON.stringify([panel, id, field])];
    if (verdict === 'certain') uses.set(key, { panel, id, title, field });
    else if (verdict && !uses.has(key)) uses.set(key, { panel, id, title, field, possible: true });
  }
  return [...uses.values()].sort((a, b) => Number(a.possible ?? 0) - Number(b.possible ?? 0)).slice(0, MAX_USES);
}

/** What points at what, by id or by whole address. Records in the trash count for nothing. Nothing here asks the site. */
export class References {
  readonly #file: MirrorFile;
  readonly #records: Records;
  readonly #host: string | undefined;

  constructor(file: MirrorFile, records: Records, siteAddress: string) {
    this.#file = file;
    this.#records = records;
    this.#host = placeOf(siteAddress)?.host;
  }

  /** `others` are mentions in what no panel lists. */
  toFile({ id, name, url }: MediaItem, others: Mention[] = []): FileUse[] {
    const place = url === undefined ? undefined : placeOf(url);
    const lastPart = lastPartOf(place?.path ?? name.normalize());
    const mentions = [
      ...others,
      ...this.#mentions(String(id), 'file', 'number'),
      ...this.#mentions(lastPart, 'address'),
    ];
    return toUses(mentions, ({ kind, target, detail }) => {
      if (kind !== 'address')
        return target === String(id) && kind !== 'record' && (kind === 'file' ? 'certain' : 'possible');
      const linked = placeOf(detail)!;
      // Without its address, all that is known is that a file of its name is meant.
      if (!place) return target === lastPart && 'possible';
      if (isCopyOf(place.path, linked.path)) return this.#isAt(place, linked) ? 'certain' : 'possible';
      // A picture service puts the whole address behind its own.
      const tail = linked.path.slice(linked.path.lastIndexOf(place.path.slice(0, place.path.lastIndexOf('/') + 1)));
      return isCopyOf(place.path, tail) && 'possible';
    });
  }

  toRecord(panel: string, id: RecordId): FileUse[] {
    return this.#toRecord(panel, id, this.#mentions(String(id), 'record'));
  }

  /** Only those that name its address, and so depend on that. */
  linksTo(panel: string, id: RecordId): FileUse[] {
    return this.#toRecord(panel, id, []);
  }

  #toRecord(panel: string, id: RecordId, byId: Mention[]): FileUse[] {
    const link = this.#records.get(panel, id)?.record.link;
    const place = link === undefined ? undefined : placeOf(link);
    const links = place?.path ? this.#mentions(lastPartOf(place.path), 'address') : [];
    return toUses([...byId, ...links], (mention) => {
      if (mention.panel === panel && String(mention.id) === String(id)) return false;
      if (mention.kind === 'record') return mention.detail === panel ? 'certain' : mention.detail === '' && 'possible';
      const linked = placeOf(mention.detail)!;
      return linked.path === place?.path && this.#isAt(place, linked) && 'certain';
    });
  }

  /** Every link to the site itself. Its `detail` is the address as it was written. */
  *links(): Generator<Mention & { path: string }> {
    const sql = `${MENTIONS} AND kind = 'address' AND refs.key IN (SELECT key FROM headings WHERE key > ? AND key <= ?)`;
    const last = this.#file.get<{ key: number | null }>('SELECT max(key) AS key FROM headings')?.key ?? 0;
    for (let after = 0; after < last; after += LINKS_AT_ONCE) {
      for (const mention of this.#file.all<Mention>(sql, after, after + LINKS_AT_ONCE)) {
        const { host, path } = placeOf(mention.detail)!;
        if (host === '' || host === this.#host) yield { ...mention, path };
      }
    }
  }

  /** The records whose own address has this path, those in the trash too. */
  recordsAt(path: string): { panel: string; id: RecordId }[] {
    const sql = `SELECT name AS panel, entries.id FROM headings CROSS JOIN entries USING (key)
      CROSS JOIN sources ON sources.id = source WHERE path = ?`;
    return this.#file.all(sql, path);
  }

  /** In words, the fields that may point at something in a way that cannot be told. */
  untold(): string[] {
    return this.#records.panels().flatMap(({ address, schema }) => {
      const names = [...fieldsOf(schema).values()].flatMap(({ name, role }) => (role ? [] : name));
      const listed = names.slice(0, ROLELESS_NAMED).join(', ') + (names.length > ROLELESS_NAMED ? ' and more' : '');
      return names.length > 0 ? `${address.panel}: what the fields ${listed} mean` : [];
    });
  }

  /** The same path at another host may be a copy at a CDN, or the site's old address. */
  #isAt(place: Place, linked: Place): boolean {
    return ['', place.host, this.#host].includes(linked.host);
  }

  #mentions(target: string, ...kinds: Reference['kind'][]): Mention[] {
    const sql = `${MENTIONS} AND target = ? AND kind = ? ORDER BY entries.id DESC`;
    return kinds.flatMap((kind) => this.#file.all<Mention>(sql, target, kind));
  }
}
