import { z } from 'zod';
import { extensionOf } from '../common/extension.ts';
import type { JsonObject } from '../common/json.ts';
import { Problem, SiteUnavailable } from '../common/problem.ts';
import { MAX_QUERY_LENGTH } from '../media/library/search-index.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';
import { count, jsonOrText, recordId } from './inputs.ts';
import { generateImage, hasMedia, importMedia } from './new-media.ts';
import { defineTool, Illustrated, type ToolImage } from './tool.ts';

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
  async run({ q, ext, limit = 20 }, { services, connection }) {
    const index = services.media.library.index(connection.id);
    const query = { text: q, extension: ext, limit: Math.min(limit, MAX_RESULTS) };
    const withKept = (item: MediaItem): JsonObject => described({ ...item, ...index.get(item.id)?.keptHere });
    // The index also finds what the site's own search cannot: niqqud, and the words that the site did not store.
    const indexed = index.search(query).items;
    try {
      const items = await connection.use(async ({ media }) => {
        const found = await media.search(query);
        const more =
          q && found.length < query.limit ? indexed.filter(({ id }) => !found.some((item) => item.id === id)) : [];
        return more.length > 0 ? [...found, ...(await media.read(more.map(({ id }) => id)))] : found;
      });
      return { results: items.slice(0, query.limit).map(withKept) };
    } catch (error) {
      if (!(error instanceof SiteUnavailable) || indexed.length === 0) throw error;
      return {
        results: indexed.map(withKept),
        note: "The site is out of reach; these are from Paneldesk's index, and may be dated.",
      };
    }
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
