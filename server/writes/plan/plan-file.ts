import { pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { usesOfFile, withinACall } from '../../mirror/references/uses.ts';
import type { FileUse, MediaCaption, MediaItem, StagedFile } from '../../sites/contract/media-store.ts';
import type { CallOperation, Caution, Operation } from '../../sites/contract/operation.ts';
import type { Fields, RecordId } from '../../sites/contract/panel.ts';
import { isEmpty } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { FileStore } from '../../store/file-store.ts';
import type { WriteServices } from '../context.ts';
import type { PlannedChange } from '../model/change.ts';
import { listed } from './record-uses.ts';

export const CAPTION_PARTS = ['title', 'description', 'alt', 'tags', 'copyright'] as const;
export const NO_COPY: Caution = {
  code: 'not_undoable',
  message: 'The file could not be downloaded, so there is no copy for undo.',
};

export function fileKey(id: RecordId): string {
  return `file#${id}`;
}

export function planWithoutFields(operation: Operation, title: string, cautions: Caution[] = []): PlannedChange {
  return { operation, title, before: {}, lossyBefore: {}, after: {}, shown: {}, cautions };
}

export function planUpload(connection: Connection, file: StagedFile, caption: MediaCaption): PlannedChange {
  const stored = connection.capabilities?.media?.captionParts ?? [];
  const lost = CAPTION_PARTS.filter((part) => !isEmpty(caption[part]) && !stored.includes(part));
  const caution: Caution = {
    code: 'caption_not_stored',
    message: `The site cannot store the file's ${lost.join(', ')}.`,
    fields: lost,
  };
  return planWithoutFields({ kind: 'upload', file, caption }, file.name, lost.length > 0 ? [caution] : []);
}

/** Downloads the file, with the words that it takes to upload it again. */
export async function copyOfFile(
  { site: { media } }: Connection,
  files: FileStore,
  item: MediaItem,
): Promise<NonNullable<PlannedChange['copy']>> {
  const file = {
    ...(await files.put(await media.download(item, 'original'))),
    name: item.name,
    mimeType: item.mimeType ?? 'application/octet-stream',
    siteFields: await media.readSiteFields?.(item.id),
  };
  return { file, caption: pick(item as Fields, CAPTION_PARTS) };
}

function inUse(uses: FileUse[]): Caution {
  const detail = listed(uses.map((use) => ({ ...use, title: `${use.title} (${use.panel} ${use.id})` })));
  const verb = uses.every(({ possible }) => possible) ? 'may be' : 'is';
  return { code: 'file_in_use', message: `The file ${verb} in use in: ${detail}.`, detail };
}

export async function planFileRemoval(
  { files, mirrors }: Pick<WriteServices, 'files' | 'mirrors'>,
  connection: Connection,
  id: RecordId,
  keepCopy: boolean,
): Promise<PlannedChange> {
  const [item] = await connection.use((site) => site.media.read([id]));
  if (!item) throw new Problem('file_not_found', `There is no file ${id}. Take the storage_id from search_media.`);
  const [{ uses }, copy] = await Promise.all([
    usesOfFile(mirrors, connection.id, id, withinACall()),
    keepCopy
      ? copyOfFile(connection, files, item).catch((error: unknown) => {
          if (error instanceof Problem) return undefined;
          throw error;
        })
      : undefined,
  ]);
  const cautions: Caution[] = [
    copy || !keepCopy
      ? {
          code: 'new_id_on_undo',
          message: 'Undo uploads the file again, with a new id, and does not put it back where it was in use.',
        }
      : NO_COPY,
  ];
  if (uses.length > 0) cautions.unshift(inUse(uses));
  cautions.push({ code: 'unchecked', message: 'The site does not show every place where a file may be in use.' });
  return { ...planWithoutFields({ kind: 'remove_file', id }, item.name, cautions), link: item.url, uses, copy };
}

export function planCall(operation: CallOperation, cautions: Caution[]): PlannedChange {
  const blind: Caution = {
    code: 'not_undoable',
    message: "What a site's own tool does cannot be checked or undone from here.",
  };
  return planWithoutFields(operation, operation.tool, [...cautions, blind]);
}
