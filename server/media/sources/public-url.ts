import { unescape } from 'node:querystring';
import { Problem } from '../../common/problem.ts';
import { openPublicUrl, type PublicRequest } from '../../sites/http/public-request.ts';
import { tooLarge } from '../prepare/faults.ts';
import { lastPart } from '../prepare/names.ts';
import { saveStream } from './save.ts';

export type Download = PublicRequest & { signal: AbortSignal; maxBytes: number };

function failed(url: URL, detail: string): Problem {
  return new Problem(
    'download_failed',
    `The file could not be fetched from ${url.host} (${detail}). Check that the url leads straight to the file.`,
    { host: url.host, detail },
  );
}

/** Saves what an agent's URL leads to, and answers the file's name. */
export async function downloadPublicUrl(address: string, target: string, options: Download): Promise<string> {
  let opened: Awaited<ReturnType<typeof openPublicUrl>> | undefined;
  try {
    const { url, response } = (opened = await openPublicUrl(address, options));
    const { statusCode, headers } = response;
    if (statusCode !== 200) throw failed(url, headers.location ? 'too many redirects' : `HTTP ${statusCode}`);
    if (Number(headers['content-length']) > options.maxBytes) throw tooLarge(options.maxBytes);
    await saveStream(response, target, options.maxBytes);
    return lastPart(unescape(url.pathname));
  } catch (error) {
    if (error instanceof Problem) throw error;
    const detail = options.signal.aborted ? 'it took too long' : ((error as { code?: string }).code ?? 'no answer');
    throw failed(opened?.url ?? new URL(address), detail);
  } finally {
    opened?.response.destroy();
  }
}
