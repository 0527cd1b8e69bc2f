import PQueue from 'p-queue';
import type { ProblemData } from '../../server/common/problem.ts';
import { secret } from '../api/secret.ts';

const COPIED_AT_ONCE = 3;
/** Faults of one file, after which the rest go on. */
const OWN_FAULTS = new Set(['bad_file_name', 'file_too_large']);

/** `name` is the path inside what was chosen. There is no `file` where the browser could not open it. */
export type Chosen = { name: string; file?: File };

export type HandedOver = { paths: string[]; leftOut: string[] };

/** Where the files lie, which only the desktop app can tell. */
export function nativePaths(files: File[]): string[] | undefined {
  const paths = files.map((file) => window.paneldesk?.pathOf(file) ?? '');
  return paths.length > 0 && paths.every(Boolean) ? paths : undefined;
}

async function* within(entry: FileSystemEntry): AsyncGenerator<Chosen> {
  const name = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      yield { name, file: await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)) };
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const readSome = (): Promise<FileSystemEntry[]> => new Promise((...settle) => reader.readEntries(...settle));
    // A folder is read a hundred entries at a time.
    for (let some = await readSome(); some.length > 0; some = await readSome())
      for (const inner of some) yield* within(inner);
  } catch {
    yield { name };
  }
}

/** Must be called during the drop event, after which the browser empties `transfer`. */
export async function droppedFiles(transfer: DataTransfer): Promise<Chosen[]> {
  const items = Array.from(transfer.items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const chosen: Chosen[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) for await (const inner of within(entry)) chosen.push(inner);
    else if (file) chosen.push({ name: file.name, file });
  }
  return chosen;
}

/** Streams a copy to Paneldesk, on this same computer. */
export async function copyFile(
  drop: string,
  name: string,
  file: File,
  signal?: AbortSignal,
): Promise<{ folder: string; path: string }> {
  const response = await fetch(`/api/dropped/${drop}?name=${encodeURIComponent(name.toWellFormed())}`, {
    method: 'PUT',
    headers: { Authorization: `Bearer ${secret}`, 'Content-Type': 'application/octet-stream' },
    body: file,
    signal,
  });
  const answer = await response.json();
  if (!response.ok) throw answer as ProblemData;
  return answer;
}

function isReadable(file: File): Promise<boolean> {
  return file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );
}

interface Copying {
  /** The name of a folder for files that came without one. It becomes the import's title. */
  looseFolder: string;
  signal: AbortSignal;
  onProgress: (done: number) => void;
}

/** A browser cannot tell where files lie, so the import is made from copies. */
export async function copyFiles(chosen: Chosen[], { looseFolder, signal, onProgress }: Copying): Promise<HandedOver> {
  const drop = crypto.randomUUID();
  const top = `${chosen[0]?.name.split('/')[0]}/`;
  const prefix = chosen.every(({ name }) => name.startsWith(top)) ? '' : `${looseFolder}/`;
  const roots = new Set<string>();
  const leftOut: string[] = [];
  const queue = new PQueue({ concurrency: COPIED_AT_ONCE });
  let done = 0;
  const copy = async ({ name, file }: Chosen): Promise<unknown> => {
    if (!file || !(await isReadable(file))) return leftOut.push(name);
    try {
      const { folder, path } = await copyFile(drop, prefix + name, file, signal);
      const [root] = path.slice(folder.length + 1).split(/[\\/]/);
      return roots.add(path.slice(0, folder.length + 1) + root);
    } catch (error) {
      if (OWN_FAULTS.has((error as ProblemData).code)) return leftOut.push(name);
      queue.clear();
      throw error;
    }
  };
  await queue.addAll(chosen.map((each) => () => copy(each).then(() => onProgress(++done))));
  return { paths: [...roots], leftOut };
}
