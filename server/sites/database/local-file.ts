import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { SiteUnavailable } from '../../common/problem.ts';

const MAX_FILE_BYTES = 1024 * 1024;

/** A key or certificate file, one character for each byte. The path may be typed with `~` or pasted in quotes. */
export async function readCredentialFile(typedPath: string, code: string): Promise<string> {
  const path = typedPath.replace(/^"(.*)"$/, '$1').replace(/^~(?=[/\\])/, () => homedir());
  const refuse = (cause: string): SiteUnavailable =>
    new SiteUnavailable(code, `The file ${path} ${cause}. Choose the file again.`, { path });
  const unreadable = (): never => {
    throw refuse('is missing or may not be read');
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile() || found.size > MAX_FILE_BYTES) throw refuse('is not a key or a certificate');
  return readFile(path, 'latin1').catch(unreadable);
}
