import { Problem } from '../../common/problem.ts';
import type { MediaItem, StagedFile } from '../../sites/contract/media-store.ts';
import type { Mirrors } from '../mirrors.ts';

export const FILES_ONLY = { panels: [], files: true };

/** For each file, every one on the site with the same content, whoever uploaded it, oldest first. It waits for the whole library. */
export function copiesOf(
  mirrors: Mirrors,
  siteId: number,
  files: StagedFile[],
  signal?: AbortSignal,
): Promise<MediaItem[][]> {
  return mirrors.ask(siteId, { ...FILES_ONLY, whole: true, signal }, ({ contents }, { parts: [library] }) => {
    if (library?.problem) throw Problem.from(library.problem);
    return library?.total == null ? contents.marked(files) : contents.held(files, signal);
  });
}
