import { client, type Inputs } from '../../api/client.ts';
import { saveFile } from './save-file.ts';

export type CsvRows = Inputs['csv']['rows'];

/** Few enough that agents' calls are answered between two parts of a long file. */
export const ROWS_AT_ONCE = 1000;

/** Takes the rows a part at a time, so that neither the page nor the server stands still. */
export async function saveCsv(name: string, parts: AsyncIterable<CsvRows>, signal?: AbortSignal): Promise<void> {
  const blobs: Blob[] = [];
  for await (const rows of parts) {
    const text = await client.csv.query({ rows, continues: blobs.length > 0 });
    if (signal?.aborted) return;
    // The browser may keep a blob on disk, which it cannot do with a string.
    blobs.push(new Blob([text]));
  }
  saveFile(`${name}.csv`, blobs, 'text/csv');
}
