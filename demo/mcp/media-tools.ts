import { posix } from 'node:path';
import { drawPicture } from '../content/picture.ts';
import { firstCharacters, integer, isObject, likePattern, messageOf, text, type Values } from '../php.ts';
import { filePath, storeFile } from '../storage.ts';
import { saveRecord } from './save-record.ts';
import { ToolError, type Caller, type Tool } from './tool.ts';

const SEARCH_LIMIT = 50;
const DOWNLOAD_LIMIT_MS = 30_000;
const IMAGE_SIZES: Record<string, [number, number]> = { square: [768, 768], portrait: [576, 1024] };

async function storeAndAttach(
  caller: Caller,
  name: string,
  content: Buffer,
  attach: unknown,
  description = '',
): Promise<Values> {
  if (content.length === 0) throw new ToolError('The file is empty');
  const id = await storeFile(caller.db, name, content, { description });
  const stored = { storage_id: id, name, url: caller.url + filePath(id, name) };
  if (!isObject(attach)) return stored;
  try {
    const { panel, id: recordId, field, form_page } = attach;
    if (!recordId) throw new ToolError('attach needs panel, id and field');
    const saved = await saveRecord.run(caller, {
      panel,
      id: recordId,
      form_page,
      fields: { [`${text(field)}_sid`]: id },
    });
    if (saved.unknown_fields) throw new ToolError(`${text(field)} is not a file field`);
    return { ...stored, attached: true };
  } catch (error) {
    return { ...stored, attached: false, attach_error: messageOf(error) };
  }
}

async function download(address: URL): Promise<Buffer> {
  if (!['127.0.0.1', 'localhost', '[::1]'].includes(address.hostname)) {
    throw new ToolError('The stand-in fetches only from this machine. Send the file as data');
  }
  const response = await fetch(address, { redirect: 'error', signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) });
  if (!response.ok) throw new ToolError(`Download failed: HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

const generateImage: Tool = {
  name: 'generate_image',
  description: 'Makes a picture and stores it. The stand-in draws a simple landscape, whatever the prompt.',
  input: { prompt: 'string', image_size: 'string', attach: 'object' },
  required: ['prompt'],
  write: 'direct',
  run(caller, input) {
    const prompt = text(input.prompt);
    const [width, height] = IMAGE_SIZES[text(input.image_size).split('_')[0] ?? ''] ?? [1024, 576];
    return storeAndAttach(
      caller,
      'generated.png',
      drawPicture(prompt, width, height),
      input.attach,
      firstCharacters(prompt, 500),
    );
  },
};

const importMedia: Tool = {
  name: 'import_media',
  description: 'Stores a file from a url, or from base64 data with a filename.',
  input: { url: 'string', data: 'string', filename: 'string', attach: 'object' },
  write: 'direct',
  async run(caller, input) {
    const filename = posix.basename(text(input.filename));
    if (input.url) {
      const address = new URL(text(input.url));
      const name = filename || decodeURIComponent(posix.basename(address.pathname));
      return storeAndAttach(caller, name, await download(address), input.attach);
    }
    if (!input.data || !filename) throw new ToolError('Send url, or data with filename');
    return storeAndAttach(
      caller,
      filename,
      Buffer.from(text(input.data).replace(/^data:[^,]*,/, ''), 'base64'),
      input.attach,
    );
  },
};

/** Checks no permission, and leaves the records that use the file pointing at nothing. */
const deleteMedia: Tool = {
  name: 'delete_media',
  description: 'Deletes a stored file.',
  input: { storage_id: 'integer' },
  required: ['storage_id'],
  write: 'queued',
  async run({ db }, input) {
    const id = integer(input.storage_id);
    if (!(await db.find('CRM_storage', id))) throw new ToolError('File not found');
    await db.remove('CRM_storage', id);
    await db.remove('CRM_storage_files', id);
    return { storage_id: id, deleted: true };
  },
};

const searchMedia: Tool = {
  name: 'search_media',
  description: 'Finds stored files by name, description, tags or copyrights.',
  input: { q: 'string', ext: 'string', limit: 'integer' },
  async run({ db, url }, input) {
    const limit = Math.min(SEARCH_LIMIT, Math.max(1, integer(input.limit ?? 20)));
    const pattern = likePattern(text(input.q));
    const extension = text(input.ext).toLowerCase();
    const files = await db.query(
      `SELECT id AS storage_id, name, ext, size, description, tags, copyrights FROM CRM_storage
       WHERE is_hidden = 0 AND (name LIKE ? OR description LIKE ? OR tags LIKE ? OR copyrights LIKE ?) AND (? = '' OR ext = ?)
       ORDER BY id DESC LIMIT ${limit}`,
      [pattern, pattern, pattern, pattern, extension, extension],
    );
    return { results: files.map((file) => ({ ...file, url: url + filePath(text(file.storage_id), text(file.name)) })) };
  },
};

export const MEDIA_TOOLS = [generateImage, importMedia, deleteMedia, searchMedia];
