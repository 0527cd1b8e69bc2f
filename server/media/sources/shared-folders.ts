import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Problem } from '../../common/problem.ts';
import { readingProblem, tooLarge } from '../prepare/faults.ts';
import { saveStream } from './save.ts';

function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below.split(sep)[0] !== '..' && !isAbsolute(below);
}

/** Copies a file that an agent names by its path. Of anything outside the folders, not even its existence is told. */
export async function copySharedFile(path: string, folders: string[], target: string, limit: number): Promise<void> {
  const outside = new Problem(
    'path_not_shared',
    folders.length > 0
      ? 'No such file is in the folders shared with agents. Give the full path of a file inside one of extra.shared_folders.'
      : 'No folder is shared with agents. Ask the admin to share one in the settings of Paneldesk, or send the file as url or data.',
    { shared_folders: folders },
  );
  const realFolders = (await Promise.all(folders.map((folder) => realpath(folder).catch(() => [])))).flat();
  // Checked as typed first: on Windows, merely resolving a network path would connect to its host.
  const typed = [path, path.normalize('NFC'), path.normalize('NFD')].filter(
    (spelling) => isAbsolute(spelling) && [...folders, ...realFolders].some((at) => isInside(at, resolve(spelling))),
  );
  const [real] = (await Promise.all(typed.map((spelling) => realpath(resolve(spelling)).catch(() => [])))).flat();
  if (!real || !realFolders.some((folder) => isInside(folder, real))) throw outside;
  try {
    await using file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const opened = await file.stat();
    // A folder on the way may have been swapped for a link since the check.
    if (!opened.isFile() || (await realpath(real)) !== real || (await stat(real)).ino !== opened.ino) throw outside;
    if (opened.size > limit) throw tooLarge(limit);
    await saveStream(file.createReadStream({ autoClose: false }), target, limit);
  } catch (error) {
    throw readingProblem(error);
  }
}
