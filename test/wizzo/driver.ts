import { siteFile } from '../../server/sites/registry/drivers.ts';
import { wizzo } from '../../server/sites/wizzo/index.ts';
import type { WizzoFile } from '../../server/sites/wizzo/site-file.ts';
import { openDatabase } from '../../server/sql/index.ts';
import type { Fault, SeenRequest } from '../support/fault-proxy.ts';

/** A WIZZO driver with nothing around it. Passing the `notes` of an earlier one is a restart. */
export function openDriver(input: object, notes = new Map<string, any>()) {
  const file = siteFile.parse(input) as WizzoFile;
  const database = file.database && openDatabase(file.database);
  const described = new Map<string, any>();
  const site = wizzo.connect(file, {
    described: () => [...described.values()],
    allowedHosts: () => [],
    database,
    notes: { get: (key) => notes.get(key), set: (key, value) => void notes.set(key, structuredClone(value)) },
  });
  const open = async (name: string, access: 'read' | 'write' = 'write') => {
    const address = { panel: name };
    const panel = { address, schema: await site.describePanel(address, access) };
    described.set(name, panel);
    return panel;
  };

  /** Reads, forecasts and sends, as the write pipeline does. */
  async function write(name: string, partial: any, guard = () => {}) {
    const panel = await open(name);
    const [record] = partial.id ? await site.readRecords(panel, [partial.id]) : [];
    const { operation, cautions } = site.forecast({ panel, record, operation: { address: panel.address, ...partial } });
    const [outcome] = await site.send([{ panel, operation, record }], guard);
    return { ...(outcome as any), operation, cautions };
  }

  return {
    site,
    notes,
    open,
    write,
    read: async (name: string, ...ids: number[]) => site.readRecords(await open(name), ids),
    update: (name: string, id: number, fields: object) => write(name, { kind: 'update', id, fields }),
    insert: (name: string, fields: object) => write(name, { kind: 'insert', fields }),
    /** Ends without tidying up. */
    crash: () => database?.close(),
    close: () => site.close().finally(() => database?.close()),
  };
}

export type Driver = ReturnType<typeof openDriver>;

export const calls = (tool: string) => (seen: SeenRequest) => seen.body.includes(`"name":"${tool}"`);
export const saves = (seen: SeenRequest) => calls('save_record')(seen) || 'ai-form-insert' in seen.headers;

/** Changes the data of a tool's answer, to play a site that differs from the stand-in. */
export const reshape =
  (change: (data: any) => unknown): Fault =>
  async (_seen, forward) => {
    const answer = await forward();
    const message = JSON.parse(answer.body.toString());
    const [block] = message.result.content;
    const data = JSON.parse(block.text);
    block.text = JSON.stringify(change(data) ?? data);
    return { ...answer, body: JSON.stringify(message) };
  };

export const toolError =
  (error: string): Fault =>
  () => ({
    status: 200,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      id: 1,
      result: { isError: true, content: [{ type: 'text', text: JSON.stringify({ error }) }] },
    }),
  });
