import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { parse } from 'node:path';
import { Problem } from '../../common/problem.ts';
import { failedWrite } from '../http/failures.ts';
import type { MediaCaption, StagedFile } from '../media-store.ts';
import type { Outcome } from '../operation.ts';
import { ITEM_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';
import { type Answer, type RestApi, errorCode, queryText } from './rest-api.ts';
import { unreadableAnswer } from './sender.ts';
import { asObject } from './text.ts';

type LocalFile = StagedFile & { path: string };
type OnProgress = (sentBytes: number) => void;

/** Web servers commonly refuse an address past 8 KB. */
const MAX_CAPTION_IN_ADDRESS = 4000;
/** Raised before the file becomes an item of the library, though some carry the status 500. */
const NOT_STORED = /^rest_upload_/;

/** Names that WordPress could turn into one and the same get the same key, or one key starts with the other. */
function nameKey(name: string): string {
  const stem = parse(name).name.normalize('NFKD').toLowerCase();
  return `${stem
    .replaceAll(/[\s._+-]+/g, '-')
    .replaceAll(/[^\p{L}\p{N}-]/gu, '')
    .replaceAll(/-+/g, '-')
    .replaceAll(/^-|-$/g, '')}-`;
}

async function md5Of(path: string): Promise<string> {
  const hash = createHash('md5');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

function tooLarge({ name, bytes }: StagedFile): Problem {
  const megabytes = Math.ceil(bytes / 104_857.6) / 10;
  const message = `"${name}" (${megabytes} MB) is larger than this site accepts. Make it smaller, or ask the site's host to raise the upload limit.`;
  return new Problem('file_too_large', message, { name, megabytes });
}

export class Uploader {
  readonly #api: RestApi;
  readonly #running = new Map<string, Promise<Outcome>>();

  constructor(api: RestApi) {
    this.#api = api;
  }

  /** WordPress picks a free name and only then writes the file, so uploads that could get one name take turns. */
  async upload(file: LocalFile, caption: MediaCaption, onProgress?: OnProgress): Promise<Outcome> {
    const key = nameKey(file.name);
    const rival = (): Promise<Outcome> | undefined =>
      this.#running.entries().find(([other]) => other.startsWith(key) || key.startsWith(other))?.[1];
    for (let earlier = rival(); earlier; earlier = rival()) await earlier;
    const outcome = this.#send(file, caption, onProgress)
      .catch(failedWrite)
      .finally(() => this.#running.delete(key));
    this.#running.set(key, outcome);
    return outcome;
  }

  async #send(file: LocalFile, caption: MediaCaption, onProgress?: OnProgress): Promise<Outcome> {
    const md5 = await md5Of(file.path).catch(() => undefined);
    if (md5 === undefined) {
      const message = `"${file.name}" cannot be read any more. Check that it is still there, then try again.`;
      return { state: 'refused', problem: new Problem('file_unreadable', message, { name: file.name }) };
    }
    const fields = { title: caption.title, description: caption.description, alt_text: caption.alt };
    const fitsAddress = queryText(fields).length < MAX_CAPTION_IN_ADDRESS;
    // WordPress reads raw UTF-8 here, splits at any semicolon, and rejects the standard `filename*=`.
    const name = Buffer.from(file.name.replaceAll(/["\\;\p{Cc}]/gu, '-')).toString('latin1');
    const answer = await this.#api.write(
      MEDIA_ROUTE,
      { ...(fitsAddress && fields), _fields: ITEM_FIELDS },
      {
        // With the checksum, WordPress refuses a file that a broken connection has cut short.
        headers: {
          'content-type': file.mimeType,
          'content-disposition': `attachment; filename="${name}"`,
          'content-md5': md5,
        },
        body: { open: () => createReadStream(file.path), bytes: file.bytes, onProgress },
      },
    );
    if (errorCode(answer)) return this.#failure(file, answer);
    let item = asObject(answer.body);
    if (typeof item.id !== 'number') return unreadableAnswer();
    if (!fitsAddress) {
      const captioned = await this.#api
        .writeJson(`${MEDIA_ROUTE}/${item.id}`, { _fields: ITEM_FIELDS }, fields)
        .catch(() => undefined);
      if (captioned?.status === 200) item = asObject(captioned.body);
    }
    const stored = toMediaItem(item);
    return { state: 'done', id: stored.id, data: stored };
  }

  #failure(file: StagedFile, answer: Answer): Outcome {
    const code = errorCode(answer) ?? '';
    // PHP drops a body that is over its limit, and WordPress then says that none was sent.
    if ((code === 'rest_upload_no_data' && file.bytes > 0) || code === 'rest_upload_file_too_big') {
      return { state: 'refused', problem: tooLarge(file) };
    }
    return {
      state: answer.status < 500 || NOT_STORED.test(code) ? 'refused' : 'unknown',
      problem: this.#api.refusal(answer),
    };
  }
}
