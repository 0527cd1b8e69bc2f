import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Problem } from '../common/problem.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { FileStore } from '../store/file-store.ts';
import type { Settings } from '../store/settings.ts';
import { lastPart } from './prepare/names.ts';
import type { Prepared } from './prepare/prepared.ts';
import type { Preparer } from './preparer.ts';
import { copySharedFile } from './sources/shared-folders.ts';

const MAX_AGENT_FILE_BYTES = 500 * 2 ** 20;

export type AgentSource = { url?: string; path?: string; data?: string; filename?: string };

type Intake = { preparer: Preparer; files: FileStore; settings: Settings };

function decodeBase64(data: string): Buffer {
  const digits = data.replace(/^data:[^,]{0,200},/, '');
  // Node's decoder skips what it does not know, and would hand back a damaged file.
  if (/[^\w+/=\t\r\n -]/.test(digits))
    throw new Problem('bad_data', 'data is not base64. Send the whole file as base64, or use url.');
  return Buffer.from(digits, 'base64');
}

/** Answers the name that the source gives the file. */
async function fetchTo(
  target: string,
  { url, path, data = '' }: AgentSource,
  settings: Settings,
  signal: AbortSignal,
): Promise<string> {
  const { allowedHosts, sharedFolders } = settings.get();
  if (url) {
    const { downloadPublicUrl } = await import('./sources/public-url.ts');
    return downloadPublicUrl(url, target, { allowedHosts, maxBytes: MAX_AGENT_FILE_BYTES, signal });
  }
  if (path) await copySharedFile(path, sharedFolders, target, MAX_AGENT_FILE_BYTES);
  else await writeFile(target, decodeBase64(data));
  return lastPart(path ?? '');
}

/** Fetches and prepares an agent's file now, so that what a reviewer sees is exactly what will be uploaded. */
export function fetchAndPrepare(
  { preparer, files, settings }: Intake,
  connection: Connection,
  source: AgentSource,
  { keep, signal }: { keep: boolean; signal: AbortSignal },
): Promise<Prepared> {
  return preparer.withScratch((path) =>
    preparer.withScratch(async (output) => {
      const ownName = await fetchTo(path, source, settings, signal);
      const job = {
        path,
        output,
        name: source.filename || ownName,
        webSize: 'oversized',
        keepLocation: false,
      } as const;
      const prepared = await preparer.prepare(connection, job);
      if (keep) await files.put(createReadStream(prepared.written ? output : path));
      return prepared;
    }),
  );
}
