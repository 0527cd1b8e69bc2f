import { z } from 'zod';
import { allowsTool } from '../agents/agent.ts';
import type { JsonObject } from '../common/json.ts';
import { Problem, SiteUnavailable } from '../common/problem.ts';
import { takeIn } from '../media/intake.ts';
import { MAX_QUERY_LENGTH } from '../media/library/search-index.ts';
import { extensionOf } from '../media/prepare/names.ts';
import type { Prepared } from '../media/prepare/prepared.ts';
import type { Connection } from '../sites/connection.ts';
import type { MediaItem } from '../sites/media-store.ts';
import type { RecordId } from '../sites/panel.ts';
import type { Change } from '../writes/change.ts';
import type { Planner } from '../writes/planner.ts';
import { fieldsOf } from '../writes/values.ts';
import { addressOf, count, jsonOrText, panel, recordId, subPage } from './inputs.ts';
import { defineTool, Illustrated, type ToolCall, type ToolImage } from './tool.ts';

const MAX_RESULTS = 50;
const MAX_VIEWED = 10;
const MAX_VIEWED_CHARACTERS = 950_000;
const SHOWN_DESCRIPTION = 300;

const MAYBE_DUPLICATE = {
  code: 'maybe_duplicate',
  message:
    "It was not compared with all of the site's files, which could not be read in time, so the site may have it already.",
} as const;

const attach = jsonOrText(
  z.strictObject({ panel, id: recordId, field: z.string().min(1), form_page: subPage }),
).optional();
const available = (connection: Connection): boolean => Boolean(connection.abilities?.media);

/** A write may be planned more than once, and its file must be fetched only once. */
const fetched = new WeakMap<object, Prepared>();

function requireSaving(target: z.output<typeof attach>, planner: Planner, { agent }: ToolCall): void {
  if (!target) return;
  planner.needsTools.add('save_record');
  if (allowsTool(agent, 'save_record')) return;
  throw new Problem(
    'agent_not_allowed',
    'Nothing was written: attach needs save_record, which you may not use. Leave attach out, or ask the admin to allow it.',
  );
}

async function planAttaching(target: z.output<typeof attach>, id: RecordId, planner: Planner): Promise<void> {
  if (!target) return;
  const address = addressOf(target);
  const [, field] = await planner.withPanel(address, ({ schema }) => {
    const fields = [...fieldsOf(schema).values()].filter(({ type }) => type === 'file' || type === 'gallery');
    const named = fields.find(({ name }) => target.field === name || target.field === `${name}_sid`);
    if (named) return named;
    const valid = fields.map(({ name }) => name);
    throw new Problem(
      'unknown_field',
      `"${target.field.slice(0, 100)}" is not a field that holds files. Use one of extra.valid.`,
      { valid },
    );
  });
  await planner.update(address, target.id, { [field.name]: field.type === 'file' ? id : [id] });
}

function storedAnswer(changes: Change[]): JsonObject {
  const made = changes.find(({ plan }) => plan.placeholder !== undefined)?.result;
  const attaching = changes.find(({ plan }) => plan.operation.kind === 'update');
  const { name, url } = (made?.data ?? {}) as Partial<MediaItem>;
  return {
    ...(made && { storage_id: made.id, url }),
    ...(name && { name }),
    attached: attaching && attaching.status === 'applied',
  };
}

/** The file on the site, or in a write of this agent's that is still to be sent. */
async function existingCopy(
  prepared: Prepared,
  { services, connection, agent }: ToolCall,
): Promise<{ copy?: JsonObject; isSure: boolean }> {
  const [queued] = services.writes.stored.where(
    "file_hash = ? AND agent_id = ? AND kind = 'upload' AND status IN ('pending', 'approved', 'sending', 'uncertain')",
    prepared.file.sha256,
    agent.id,
  );
  if (queued)
    return { copy: { storage_id: queued.plan.placeholder, same_as_approval_id: queued.writeId }, isSure: true };
  try {
    const { item, isSure } = await services.media.contents.findPromptly(connection, prepared);
    return { copy: item && { storage_id: item.id, name: item.name, url: item.url }, isSure };
  } catch (error) {
    if (error instanceof SiteUnavailable && agent.mode === 'approve_writes') return { isSure: false };
    throw error;
  }
}

const text = z.string().max(5000).optional();

const importMedia = defineTool({
  name: 'import_media',
  description:
    'Uploads a picture, PDF, audio or video from a public url, a path in a shared folder, or base64 data with filename. Answers storage_id.',
  effect: 'add',
  available,
  input: z
    .strictObject({
      url: z.string().max(8000).optional(),
      path: text,
      data: z.string().optional(),
      filename: text,
      title: text,
      alt: text,
      attach,
    })
    .refine(
      ({ url, path, data }) => [url, path, data].filter(Boolean).length === 1,
      'needs exactly one of url, path and data',
    )
    .refine(({ data, filename }) => !data || filename, 'needs filename with data'),
  async plan(input, planner, call) {
    const { services, connection, dryRun, signal } = call;
    requireSaving(input.attach, planner, call);
    const prepared = fetched.get(input) ?? (await takeIn(services, connection, input, { keep: !dryRun, signal }));
    fetched.set(input, prepared);
    const { file, caption, adjustments } = prepared;
    const { copy, isSure } = await existingCopy(prepared, call);
    const words = { ...caption, title: input.title ?? caption.title, alt: input.alt ?? caption.alt };
    const id = (copy?.storage_id as RecordId | undefined) ?? planner.upload(file, words);
    if (!isSure) planner.drafts[0]?.plan.cautions.push(MAYBE_DUPLICATE);
    await planAttaching(input.attach, id, planner);
    return copy
      ? { ...copy, duplicate: true }
      : { name: file.name, prepared: adjustments.length > 0 ? adjustments : undefined };
  },
  answer: storedAnswer,
});

const generateImage = defineTool({
  name: 'generate_image',
  description: "Makes a picture on the site, spending the site's credits. Answers storage_id.",
  effect: 'add',
  available: (connection) => connection.abilities?.generatesImages === true,
  input: z.strictObject({ prompt: z.string().min(1).max(20_000), image_size: z.string().max(100).optional(), attach }),
  async plan({ attach: target, ...request }, planner, call) {
    requireSaving(target, planner, call);
    const cautions = [{ code: 'spends_credits' as const, message: "This spends the site's credits." }];
    await planAttaching(
      target,
      planner.call('generate_image', request, { makesFile: true, cautions }) as number,
      planner,
    );
  },
  answer: storedAnswer,
});

const deleteMedia = defineTool({
  name: 'delete_media',
  description: 'Deletes a file, and says where it was in use.',
  effect: 'change',
  available,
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
  available,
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
  available,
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
