import { z } from 'zod';
import { Problem } from '../../common/problem.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { recordId } from '../../tools/inputs.ts';
import { isPlaceholder } from '../../writes/model/placeholders.ts';
import { fileKey } from '../../writes/plan/plan-file.ts';
import { lastChangeOfFile } from '../../writes/store/history/history-undos.ts';
import { id, procedure } from '../trpc.ts';

interface NamedFile {
  name?: string;
  /** Set while the file is not on the site, and its picture is kept here. */
  sha256?: string;
  /** On the site. */
  id?: RecordId;
}

/** What stands behind a file's id in a change: a file on the site, one that waits in the queue, or one that is gone. */
export const fileNamed = procedure
  .input(z.object({ siteId: id, id: recordId }))
  .query(async ({ ctx: { core }, input }): Promise<NamedFile> => {
    const { stored } = core.writes;
    const change = isPlaceholder(input.id)
      ? stored.makerOf(input.id)
      : lastChangeOfFile(stored, input.siteId, fileKey(input.id));
    if (change) {
      const {
        plan: { operation, title, copy },
        result,
        status,
      } = change;
      if (status === 'applied' && operation.kind !== 'remove_file') return { name: title, id: result.id };
      const file = operation.kind === 'upload' ? operation.file : copy?.file;
      return { name: title, sha256: file?.sha256 };
    }
    if (isPlaceholder(input.id)) return {};
    try {
      const { item } = await core.media.library.look(core.sites.get(input.siteId), input.id);
      return { name: item.name, id: input.id };
    } catch (error) {
      if (error instanceof Problem) return {};
      throw error;
    }
  });
