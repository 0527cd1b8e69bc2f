import type { Feed } from '../../contract/feed.ts';
import type { Panel, SiteRecord } from '../../contract/panel.ts';
import { recordsList } from '../adapters/index.ts';
import { readQuery, recordsOf } from '../records.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { shapeOf } from '../schema/shape.ts';
import { listFeed } from './list-feed.ts';

const HIDDEN_FIELDS = 'fields and settings that plugins, themes and page builders keep out of the REST API';

export function recordFeed(api: RestApi, panel: Panel): Feed<SiteRecord> {
  const shape = shapeOf(panel);
  return listFeed(api, {
    list: recordsList(shape),
    // Otherwise WordPress counts and pages other people's records, then drops them from the page.
    query: { ...readQuery(shape), author: shape.ownOnly ? shape.userId : undefined },
    isDated: shape.parameters.includes('modified_after') && shape.readFields.includes('modified_gmt'),
    itemsOf: (rows) => recordsOf(api, panel, rows, 'mirror'),
    isCostly: panel.schema.form?.fields.some(({ readApart }) => readApart),
    unseen: [
      HIDDEN_FIELDS,
      ...(shape.unreachable ?? []),
      ...(shape.ownOnly ? [`${shape.name}: those that other users wrote`] : []),
    ],
  });
}
