import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parse } from 'node:path';
import { asObject, asText } from '../../../common/json.ts';
import { Problem, toProblem } from '../../../common/problem.ts';
import type { MediaCaption, StagedFile } from '../../contract/media-store.ts';
import type { Outcome, SendGuard } from '../../contract/operation.ts';
import { failedWrite } from '../../http/failures.ts';
import type { SiteRequest } from '../../http/site-http.ts';
import { failedAnswer, unreadableAnswer } from '../rest/outcomes.ts';
import { type Answer, type RestApi, errorCode } from '../rest/rest-api.ts';
import { finishUpload } from './finish-upload.ts';
import { ITEM_FIELDS, MEDIA_ROUTE, toMediaItem, toSiteFields } from './media-item.ts';

type LocalFile = StagedFile & { path: string };
type OnProgress = (sentBytes: number) => void;

/** Names that WordPress could turn into one and the same get the same key, or one key starts with the other. */
function nameKey(name: string): string {
  const stem = parse(name).name.normalize('NFKD').toLowerCase();
  return `${stem
    .replaceAll(/[\s._+-]+/g, '-')
    .replaceAll(/[^\p{L}\p{N}-]/gu, '')
    .replaceAll(/-+/g, '-')
    .replaceAll(/^-|-$/g, '')}-`;
}

/** A form, as WordPress's own screens send it. Written out here because `FormData` gives no length and no progress. */
function asForm(
  file: LocalFile,
  fields: Record<string, string | undefined>,
  onProgress?: OnProgress,
): Pick<SiteRequest, 'body' | 'headers'> {
  const boundary = randomUUID();
  const part = (name: string): string => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
  // WordPress fills an empty title or caption from inside the photo, a camera's filler too, but not an empty `raw`.
  const texts = Object.entries(fields).map(
    ([name, text]) => `${part(text || name === 'alt_text' ? name : `${name}[raw]`)}\r\n\r\n${text ?? ''}\r\n`,
  );
  const name = file.name.replaceAll(/["\\/\p{Cc}]/gu, '-');
  const head = Buffer.from(
    `${texts.join('')}${part('file')}; filename="${name}"\r\nContent-Type: ${file.mimeType}\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  return {
    headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
    body: {
      bytes: head.length + file.bytes + tail.length,
      onProgress: (sent) => onProgress?.(Math.min(sent - head.length, file.bytes)),
      async *open() {
        yield head;
        yield* createReadStream(file.path);
        yield tail;
      },
    },
  };
}

/** PHP drops a body that is over its limit, and WordPress then says that none was sent. */
function isOverLimit(answer: Answer): boolean {
  const isDropped = /^rest_upload_(no_data|no_content_disposition|file_too_big)$/.test(errorCode(answer) ?? '');
  return isDropped || asText(asObject(answer.body).message).includes('upload_max_filesize');
}

function tooLarge({ name, bytes }: StagedFile): Problem {
  const megabytes = Math.ceil(bytes / 104_857.6) / 10;
  const message = `"${name}" (${megabytes} MB) is larger than this site accepts. Import a picture again, and it is shrunk to web size. Make any other file smaller, or ask the site's host to raise the upload limit.`;
  return new Problem('too_large_for_site', message, { name, megabytes });
}

export class Uploader {
  readonly #api: RestApi;
  readonly #running = new Map<string, Promise<Outcome>>();

  constructor(api: RestApi) {
    this.#api = api;
  }

  /** WordPress picks a free name and only then writes the file, so uploads that could get one name take turns. */
  async upload(file: LocalFile, caption: MediaCaption, onProgress?: OnProgress, guard?: SendGuard): Promise<Outcome> {
    const key = nameKey(file.name);
    const rival = (): Promise<Outcome> | undefined =>
      this.#running.entries().find(([other]) => other.startsWith(key) || key.startsWith(other))?.[1];
    for (let earlier = rival(); earlier; earlier = rival()) await earlier;
    const outcome = this.#send(file, caption, onProgress, guard)
      .catch(failedWrite)
      .finally(() => this.#running.delete(key));
    this.#running.set(key, outcome);
    return outcome;
  }

  async #send(file: LocalFile, caption: MediaCaption, onProgress?: OnProgress, guard?: SendGuard): Promise<Outcome> {
    if ((await stat(file.path).catch(() => undefined))?.size !== file.bytes) {
      const message = `"${file.name}" was moved or changed before it could be sent. Check the file, then try again.`;
      return { state: 'refused', problem: new Problem('file_changed', message, { name: file.name }) };
    }
    const fields = file.siteFields ?? toSiteFields(caption);
    const form = { ...asForm(file, fields, onProgress), guard };
    const post = (): Promise<Answer> => this.#api.write(MEDIA_ROUTE, { _fields: ITEM_FIELDS }, form);
    let answer = await post();
    // A month's first uploads race to make its folder, and the loser is refused with nothing stored.
    if (errorCode(answer) === 'rest_upload_unknown_error' && !isOverLimit(answer)) answer = await post();
    const storedId = Number(answer.headers['x-wp-upload-attachment-id']);
    if (errorCode(answer)) return storedId ? this.#finish(storedId, caption) : this.#failure(file, answer);
    const item = asObject(answer.body);
    if (typeof item.id !== 'number') return unreadableAnswer();
    const stored = toMediaItem(item);
    return { state: 'done', id: stored.id, data: stored };
  }

  /** The file is on the site by now, so no failure here is a refusal. Left open, it is found later and finished then. */
  #finish(id: number, caption: MediaCaption): Promise<Outcome> {
    return finishUpload(this.#api, id, caption).then(
      (data) => ({ state: 'done', id, data }),
      (error: unknown) => ({ state: 'unknown', problem: toProblem(error) }),
    );
  }

  #failure(file: StagedFile, answer: Answer): Outcome {
    return isOverLimit(answer) ? { state: 'refused', problem: tooLarge(file) } : failedAnswer(this.#api, answer);
  }
}
