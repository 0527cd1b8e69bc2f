import { breather } from '../../common/pacing/breather.ts';
import type { Panel, RecordId } from '../../sites/contract/panel.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import type { Mirror } from '../mirror.ts';
import { type CheckResult, type Finding, notMade } from './findings.ts';

type Purpose = 'picture' | 'excerpt' | 'seoDescription';

const nameOf = ({ address }: Panel): string => address.panel;

export async function missingField({ records, listings }: Mirror, purpose: Purpose): Promise<CheckResult> {
  const panels = records.panels().filter(({ schema }) => schema.pageFields?.[purpose]);
  if (panels.length === 0) return notMade('no_such_field');
  const headings = Map.groupBy(await listings.headings(), ({ panel }) => panel);
  const findings: Finding[] = [];
  const [part, whenMissing] = purpose === 'picture' ? (['blank', 1] as const) : (['length', 0] as const);
  let unchecked = 0;
  for (const { address, schema } of panels) {
    const [panel, field] = [address.panel, schema.pageFields![purpose]!];
    const titles = new Map<RecordId, string>(headings.get(panel)?.map(({ id, title }) => [id, title]));
    // A table's cell is blank for a picture too, so only a stored value proves anything.
    let isStored: boolean | undefined;
    for await (const { ids, trashed, columns } of records.briefs.of(panel, [[field, part]])) {
      for (const [at, id] of ids.entries()) {
        const measure = columns[0]![at];
        if (trashed[at] || (measure !== null && measure !== whenMissing)) continue;
        if (measure !== null && (isStored ??= field in (records.get(panel, id)?.record.values ?? {})))
          findings.push({ panel, id, title: titles.get(id) ?? '', field });
        else unchecked++;
      }
    }
  }
  return { findings, panels: panels.map(nameOf), unchecked };
}

/** Within one panel. Records that share a title follow each other. */
export async function duplicateTitles({ records, listings }: Mirror): Promise<CheckResult> {
  const panels = records.panels().flatMap((panel) => (panel.schema.pageFields?.title ? nameOf(panel) : []));
  if (panels.length === 0) return notMade('no_such_field');
  const breathe = breather();
  const byTitle = new Map<string, Finding[]>();
  for (const { panel, id, title } of await listings.headings()) {
    if (!panels.includes(panel) || title.trim() === '') continue;
    const key = `${panel} ${foldLoosely(title)}`;
    if (!byTitle.has(key)) byTitle.set(key, []);
    byTitle.get(key)!.push({ panel, id, title });
    await breathe();
  }
  return { findings: [...byTitle.values()].filter(({ length }) => length > 1).flat(), panels };
}
