import { fileTypeFromFile } from 'file-type';
import { hash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { open, readFile, stat, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { extensionOf } from '../../common/extension.ts';
import { Problem } from '../../common/problem.ts';
import type { StagedFile } from '../../sites/contract/media-store.ts';
import { thumbnailPath } from '../library/thumbnails.ts';
import { refuseEmbeddedLocation } from '../location/embedded.ts';
import { type Patch, videoLocationPatches } from '../location/video.ts';
import { documentType, type FileType } from './documents.ts';
import { cutShort, damaged, tooLarge } from './faults.ts';
import { hashOf } from './hash.ts';
import { prepareImage } from './image.ts';
import { hasMediaExtension, uploadName } from './names.ts';
import { decodingProblem, inspectJpeg, thumbnailOf } from './pixels.ts';
import { MAX_FILE_BYTES, MAX_IMAGE_BYTES, type Prepared, type PrepareJob } from './prepared.ts';

const PICTURES = new Set(['jpg', 'png', 'apng', 'webp', 'gif', 'tif', 'heic', 'avif']);
const BOXED_FILMS = new Set(['mp4', 'mov', 'm4v', 'm4a', 'm4b', '3gp', '3g2', 'f4v']);
/** Cameras' raw files begin as a TIFF does, but what a TIFF reader finds in them is only a small preview. */
const RAW_NAME = /\.(nef|nrw|arw|sr2|dng|pef|srw|cr2|3fr|erf|iiq)$/i;
const PDF_TAIL_BYTES = 65_536;

async function* patched(path: string, patches: Patch[]): AsyncGenerator<Buffer> {
  let start = 0;
  for (const { offset, bytes } of patches) {
    if (offset > start) yield* createReadStream(path, { start, end: offset - 1 });
    yield bytes;
    start = offset + bytes.length;
  }
  yield* createReadStream(path, { start });
}

async function preparePicture(job: PrepareJob, type: FileType, size: number): Promise<Prepared> {
  if (size > MAX_IMAGE_BYTES) throw tooLarge(MAX_IMAGE_BYTES);
  const input = await readFile(job.path);
  const fail = (error: unknown): never => {
    throw decodingProblem(error);
  };
  const { bytes, format, recoded, ...facts } = await prepareImage(input, job, type.ext).catch(fail);
  const original = {
    name: uploadName(job.name, type.ext),
    mimeType: type.mime,
    bytes: size,
    sha256: hash('sha256', input),
  };
  const unchanged = bytes.equals(input);
  const file: StagedFile = {
    name: uploadName(job.name, format === 'jpeg' ? 'jpg' : format),
    mimeType: `image/${format}`,
    bytes: bytes.length,
    sha256: unchanged ? original.sha256 : hash('sha256', bytes),
  };
  const thumbnail = thumbnailPath(job.thumbnailFolder, file.sha256);
  const seen = type.ext === 'jpg' ? await inspectJpeg(input).catch(fail) : undefined;
  if (!existsSync(thumbnail))
    await writeFileAtomic(thumbnail, seen?.thumbnail ?? (await thumbnailOf(bytes).catch(fail)), { fsync: false });
  const written = !unchanged && (!job.writesOnly || (recoded && job.writesOnly === 'costly'));
  if (written) await writeFile(job.output, bytes);
  return { file, original, written, looksDamaged: seen?.looksDamaged, ...facts };
}

async function findPatches(job: PrepareJob, type: FileType, size: number): Promise<Patch[]> {
  await using file = await open(job.path);
  if (type.ext === 'pdf') {
    const { buffer } = await file.read(Buffer.alloc(PDF_TAIL_BYTES), { position: Math.max(0, size - PDF_TAIL_BYTES) });
    if (!buffer.includes('%%EOF')) throw cutShort();
  }
  if (job.keepLocation) return [];
  if (BOXED_FILMS.has(type.ext)) return await videoLocationPatches(file, size);
  await refuseEmbeddedLocation(job.path, type.mime);
  return [];
}

async function passThrough(job: PrepareJob, type: FileType, size: number): Promise<Prepared> {
  const patches = await findPatches(job, type, size);
  const name = uploadName(job.name, type.ext);
  const original = { name, mimeType: type.mime, bytes: size, sha256: await hashOf(createReadStream(job.path)) };
  if (patches.length === 0) return { file: original, original, written: false, adjustments: [], caption: {} };
  const file = { ...original, sha256: await hashOf(patched(job.path, patches)) };
  const written = !job.writesOnly;
  if (written) await pipeline(patched(job.path, patches), createWriteStream(job.output));
  return { file, original, written, adjustments: ['location_removed'], caption: {} };
}

/** Goes by what the file holds, wherever that can be told. The original is only read. */
export async function prepareFile(job: PrepareJob): Promise<Prepared> {
  const { size } = await stat(job.path);
  if (size === 0) throw new Problem('file_empty', 'The file is empty. Copy it again from where it came.');
  if (size > MAX_FILE_BYTES) throw tooLarge(MAX_FILE_BYTES);
  const sniffed = await fileTypeFromFile(job.path);
  const document = await documentType(job.path, job.name, sniffed);
  const type = document ?? sniffed;
  if (!type && hasMediaExtension(job.name)) throw damaged('it does not hold what its name says');
  const isPicture = type && PICTURES.has(type.ext) && !(type.ext === 'tif' && RAW_NAME.test(job.name));
  if (!type || !(isPicture || document || /^(audio\/|video\/|application\/(pdf|ogg)$|image\/bmp$)/.test(type.mime))) {
    throw new Problem(
      'unsupported_type',
      'Only pictures (JPEG, PNG, WebP, GIF, HEIC, AVIF, TIFF, BMP, SVG), documents (PDF, Word, Excel, PowerPoint, OpenDocument, CSV), audio and video are imported. Save it as one of those.',
    );
  }
  const prepared = await (isPicture ? preparePicture : passThrough)(job, type, size);
  if (extensionOf(job.name) !== type.ext && type.ext !== 'apng') prepared.adjustments.push('renamed');
  return { ...prepared, maxUploadBytes: job.maxUploadBytes };
}
