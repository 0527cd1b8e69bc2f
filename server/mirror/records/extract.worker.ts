import type { SiteRecord } from '../../sites/contract/panel.ts';
import { extract, type IndexedField } from './extract.ts';

export type ExtractJob = { record: string; fields: IndexedField[] };

process.on('message', ({ record, fields }: ExtractJob) =>
  process.send?.(extract(JSON.parse(record) as SiteRecord, fields)),
);
process.on('disconnect', () => process.exit());
