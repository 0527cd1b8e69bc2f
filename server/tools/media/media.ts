import { z } from 'zod';
import { extensionOf } from '../../common/extension.ts';
import type { JsonObject } from '../../common/json.ts';
import { asUnavailable, Problem } from '../../common/problem.ts';
import { freshnessOf } from '../../mirror/coverage.ts';
import { FILES_ONLY } from '../../mirror/files/copies-of.ts';
import { MAX_QUERY_LENGTH } from '../../mirror/files/files.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import { count, jsonOrText, recordId } from '../inputs.ts';
import { generateImage, hasMedia, importMedia } from './new-media.ts';
import { defineTool, Illustrated, type ToolImage } from '../tool.ts';

const MAX_RESULTS = 50;
const MAX_VIEWED = 10;
const MAX_VIEWED_CHARACTERS = 950_000;
const SHOWN_DESCRIPTION = 300;

const deleteMedia = defineTool({
  name: 'delete_media',
  description: 'Deletes a file, and says where it was in use.',
  effect: 'change',
  available: hasMedia,
  input: z.strictObject({ storage_id: recordId }),
  async plan(input, planner) {
    await planner.removeFile(input.storage_id);
    return { in_use: planner.drafts[0]?.plan.uses?.slice(0, MAX_RESULTS) };
  },
  answer: ([change]) => ({ storage_id: change?.result.id, deleted: true }),
});

function described({ id, name, title, description, alt, tags, copyright, url, bytes }: MediaItem): JsonObject {
  const words = {
    title,
    description: description?.slice(0, SHOWN_DESCRIPTION).toWellFormed(),
    alt,
    tags: tags?.join(', '),
    copyrights: copyright,
  };
  const filled = Object.entries(words).filter(([, part]) => part);
  return { storage_id: id, name, ext: extensionOf(name), size: bytes, ...Object.fromEntries(filled), url };
}

const searchMedia = defineTool({
  name: 'search_media',
  description: 'Finds files by part of their name, description, tags or copyrights.',
  effect: 'read',
  available: hasMedia,
  input: z.strictObject({
    q: z.coerce.string().max(MAX_QUERY_LENGTH).optional(),
    ext: z.string().max(20).optional(),
    limit: count(1, Number.MAX_SAFE_INTEGER).meta({ maximum: MAX_RESULTS }).optional(),
  }),
  run({ q, ext, limit = 20 }, { services: { mirrors }, connection, signal }) {
    const query = { text: q, extension: ext, limit: Math.min(limit, MAX_RESULTS) };
    return mirrors.ask(connection.id, { ...FILES_ONLY, signal }, async ({ files }, coverage) => {
      const { items } = files.search(query);
      const { isCurrent, isWhole, problem, parts } = coverage;
      if (problem && items.length === 0 && !isWhole) throw asUnavailable(Problem.from(problem));
      // Some connections list only the newest files, or tell addresses only in a search.
      const holdsAll = isWhole && parts[0]?.total != null && !parts[0].problem && items.every(({ url }) => url);
      const found = holdsAll || !isCurrent ? [] : await connection.use(({ media }) => media.search(query));
      const results = [...found, ...items.filter(({ id }) => !found.some((item) => item.id === id))]
        .slice(0, query.limit)
        .map((item) => described({ ...item, ...files.notes.caption(item) }));
      return { results, ...freshnessOf(coverage) };
    });
  },
});

const viewMedia = defineTool({
  name: 'view_media',
  description: 'Shows pictures as thumbnails, to choose one or to write its alt text.',
  effect: 'read',
  available: hasMedia,
  input: z.strictObject({ storage_ids: jsonOrText(z.array(recordId).min(1).max(MAX_VIEWED)) }),
  async run(input, { services: { media }, connection }) {
    const ids = [...new Set(input.storage_ids)];
    const looks = await Promise.allSettled(ids.map((id) => media.library.look(connection, id)));
    const images: ToolImage[] = [];
    let room = MAX_VIEWED_CHARACTERS;
    const files = looks.map((look, at): JsonObject => {
      if (look.status === 'rejected') {
        if (!(look.reason instanceof Problem)) throw look.reason;
        return { storage_id: ids[at], error: look.reason.message };
      }
      const { item, thumbnail } = look.value;
      const file = { storage_id: item.id, name: item.name, alt: item.alt?.slice(0, SHOWN_DESCRIPTION) || undefined };
      const base64 = thumbnail?.toString('base64');
      if (!base64) return { ...file, error: 'It is not a picture.' };
      if (base64.length > room) return { ...file, error: 'The answer is full. Ask for this one again.' };
      room -= base64.length;
      return { ...file, image: images.push({ mimeType: 'image/jpeg', base64 }) };
    });
    return new Illustrated({ files }, images);
  },
});

export const mediaTools = [importMedia, searchMedia, viewMedia, deleteMedia, generateImage];
