import { canonicalJson, type JsonObject } from '../../../common/json.ts';
import type { Dependant, RecordRequest } from '../../contract/operation.ts';
import type { Survey } from '../adapters/adapter.ts';
import { ownerOf } from '../adapters/index.ts';
import { isNumericId } from '../rest/by-id.ts';
import { readList } from '../rest/paging.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { shapeOf } from '../schema/shape.ts';

function surveyOf(api: RestApi, readSite: Survey['site']): Survey {
  let catalogue: ReturnType<Survey['site']> | undefined;
  const site: Survey['site'] = () => (catalogue ??= readSite());
  const lists = new Map<string, Promise<{ items: JsonObject[] }>>();
  return {
    site,
    async rows(resource, filter, fields) {
      const { route, mark, ownOnly } = resource;
      const { context = 'edit', statuses } = ownerOf(resource);
      const author = ownOnly ? (await site()).user.id : undefined;
      const query = { context, status: statuses?.readable, author, ...filter, _fields: fields.join() };
      const key = canonicalJson([route, query]);
      if (!lists.has(key)) lists.set(key, readList(api, { route, mark, paging: 'page' }, query));
      return (await lists.get(key)!).items;
    },
  };
}

export function readDependants(api: RestApi, site: Survey['site'], requests: RecordRequest[]): Promise<Dependant[][]> {
  const survey = surveyOf(api, site);
  return Promise.all(
    requests.map(async ({ panel, operation }) => {
      if (operation.kind !== 'delete' || !isNumericId(operation.id)) return [];
      const shape = shapeOf(panel);
      return ownerOf(shape).dependantsOf?.(Number(operation.id), shape, survey) ?? [];
    }),
  );
}
