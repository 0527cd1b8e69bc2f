import type { RecordOperation } from '../../server/sites/contract/operation.ts';
import type { Fields, Panel, RecordId, RowQuery } from '../../server/sites/contract/panel.ts';
import { wordpress } from '../../server/sites/wordpress/index.ts';
import type { WordPressFile } from '../../server/sites/wordpress/site-file.ts';

/** The driver, used in the order in which the write pipeline uses it: read, forecast, send. */
export function drive(file: WordPressFile, notes = new Map()) {
  const site = wordpress.connect(file, { notes, allowedHosts: () => [] });
  const panels = new Map<string, Panel>();

  async function open(name: string) {
    const address = { panel: name };
    if (!panels.has(name)) panels.set(name, { address, schema: await site.describePanel(address, 'read') });
    return panels.get(name)!;
  }
  const read = async (name: string, id: RecordId) => (await site.readRecords(await open(name), [id]))[0]!;

  async function plan(name: string, partial: object) {
    const panel = await open(name);
    const operation = { address: panel.address, ...partial } as RecordOperation;
    const record = 'id' in operation ? await read(name, operation.id) : undefined;
    return { panel, record, ...site.forecast({ panel, operation, record }) };
  }
  const lastUndoData = new Map<string, any>();
  async function send(name: string, partial: object): Promise<any> {
    const request = await plan(name, partial);
    const key = `${name} ${request.record?.id}`;
    const undoData = lastUndoData.get(key);
    lastUndoData.set(key, (await site.readUndoData([request]))[0]);
    return (await site.send([{ ...request, undoData }], () => undefined))[0];
  }

  return {
    site,
    open,
    read,
    plan,
    insert: (name: string, fields: Fields) => send(name, { kind: 'insert', fields }),
    update: (name: string, id: RecordId, fields: Fields) => send(name, { kind: 'update', id, fields }),
    act: (name: string, id: RecordId, action: string) => send(name, { kind: 'action', id, action }),
    remove: (name: string, id: RecordId) => send(name, { kind: 'delete', id }),
    rows: async (name: string, query: Partial<RowQuery> = {}) =>
      site.listRows(await open(name), { pageNumber: 1, filters: {}, withActions: false, ...query }),
  };
}

export type Driver = ReturnType<typeof drive>;
