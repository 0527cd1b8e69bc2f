import { asObject, type Json, type JsonObject } from '../../../common/json.ts';
import type { Caution, RecordRequest } from '../../contract/operation.ts';
import type { Adapter } from '../adapters/adapter.ts';
import { adaptersOf } from '../adapters/index.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { type Catalogue, shapeOf } from '../schema/shape.ts';

/** For each request, what the adapters of its panel say of it, by their names. */
async function askAdapters<Answer>(
  requests: RecordRequest[],
  ask: (adapter: Adapter, own: RecordRequest[]) => Promise<(Answer | undefined)[]> | undefined,
): Promise<[string, Answer][][]> {
  const said = new Map(requests.map((request): [RecordRequest, [string, Answer][]] => [request, []]));
  for (const own of Map.groupBy(requests, ({ panel }) => panel.schema.collection).values()) {
    for (const adapter of adaptersOf(shapeOf(own[0]!.panel))) {
      for (const [at, answer] of ((await ask(adapter, own)) ?? []).entries())
        if (answer !== undefined) said.get(own[at]!)!.push([adapter.name, answer]);
    }
  }
  return requests.map((request) => said.get(request)!);
}

export async function inspect(
  api: RestApi,
  site: () => Promise<Catalogue>,
  requests: RecordRequest[],
): Promise<Caution[][]> {
  const said = await askAdapters<Caution[]>(requests, (adapter, own) => adapter.inspect?.(api, own, site));
  return said.map((parts) => parts.flatMap(([, cautions]) => cautions));
}

/** The request with only that adapter's part of the undo data. */
export function requestFor({ name }: Adapter, request: RecordRequest): RecordRequest {
  return { ...request, undoData: asObject(request.undoData)[name] };
}

export async function readUndoData(api: RestApi, requests: RecordRequest[]): Promise<(JsonObject | undefined)[]> {
  const said = await askAdapters<Json>(requests, (adapter, own) => adapter.readUndoData?.(api, own));
  return said.map((parts) => (parts.length > 0 ? Object.fromEntries(parts) : undefined));
}
