import { readFile, stat } from 'node:fs/promises';
import { pastedPath } from '../common/input/pasted.ts';
import type { ProblemCode } from '../common/problem-codes/index.ts';
import { SiteUnavailable } from '../common/problem.ts';

const MAX_FILE_BYTES = 1024 * 1024;

/** A key or certificate file, one character for each byte. */
export async function readCredentialFile(typedPath: string, code: ProblemCode): Promise<string> {
  const path = pastedPath(typedPath);
  const refuse = (cause: string): SiteUnavailable =>
    new SiteUnavailable(code, `The file ${path} ${cause}. Choose the file again.`, { path });
  const unreadable = (): never => {
    throw refuse('is missing or may not be read');
  };
  const found = await stat(path).catch(unreadable);
  if (!found.isFile() || found.size > MAX_FILE_BYTES) throw refuse('is not a key or a certificate');
  return readFile(path, 'latin1').catch(unreadable);
}
