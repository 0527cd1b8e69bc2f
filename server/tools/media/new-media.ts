import { z } from 'zod';
import { allowsTool } from '../../agents/agent.ts';
import type { JsonObject } from '../../common/json.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { fetchAndPrepare } from '../../media/intake.ts';
import { partsNotStored } from '../../media/library/library.ts';
import { sizesMissing } from '../../media/missing-sizes.ts';
import { SVG } from '../../media/prepare/documents.ts';
import type { Prepared } from '../../media/prepare/prepared.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Change } from '../../writes/model/change.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import { outstandingUpload } from '../../writes/store/file-queries.ts';
import { addressOf, jsonOrText, panel, recordId, subPage } from '../inputs.ts';
import { defineTool, type ToolCall } from '../tool.ts';

const MAYBE_DUPLICATE = {
  code: 'maybe_duplicate',
  message:
    "It was not compared with all of the site's files, which could not be read in time, so the site may have it already.",
} as const;

const MAY_HOLD_SCRIPTS = {
  code: 'may_hold_scripts',
  message: 'An SVG can carry scripts, so a person must approve it.',
} as const;
const LOOKS_DAMAGED = {
  code: 'looks_damaged',
  message: 'Part of the picture is damaged, and may be grey or shifted.',
} as const;

const attach = jsonOrText(
  z.strictObject({ panel, id: recordId, field: z.string().min(1), form_page: subPage }),
).optional();
export const hasMedia = (connection: Connection): boolean => Boolean(connection.capabilities?.media);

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
    const named = fields.find(({ name, aliases }) => target.field === name || aliases?.includes(target.field));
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
  const { plan: madeBy, result: made } = changes.find(({ plan }) => plan.placeholder !== undefined) ?? {};
  const attaching = changes.find(({ plan }) => plan.operation.kind === 'update');
  const item = (made?.data ?? {}) as MediaItem;
  const { name, url } = item;
  const notStored =
    madeBy?.operation.kind === 'upload' ? Object.keys(partsNotStored(madeBy.operation.caption, item)) : [];
  return {
    ...(made && { storage_id: made.id, url }),
    ...(name && { name }),
    missing_sizes: item.missingSizes,
    warning: sizesMissing(item)?.message,
    not_stored: notStored.length > 0 ? notStored : undefined,
    attached: attaching && attaching.status === 'applied',
  };
}

/** The file on the site, or in a write of this agent's that is still to be sent. */
async function existingCopy(
  prepared: Prepared,
  { services, connection, agent }: ToolCall,
): Promise<{ copy?: JsonObject; words?: MediaCaption; isSure: boolean }> {
  const queued = outstandingUpload(services.writes.stored, agent.id, prepared.file.sha256);
  if (queued?.plan.operation.kind === 'upload') {
    const { placeholder, operation } = queued.plan;
    return {
      copy: { storage_id: placeholder, same_as_approval_id: queued.writeId },
      words: operation.caption,
      isSure: true,
    };
  }
  try {
    const { item, isSure } = await services.media.contents.findPromptly(connection, prepared);
    if (!item) return { isSure };
    const words = { ...item, ...services.media.library.index(connection.id).get(item.id)?.keptHere };
    return { copy: { storage_id: item.id, name: item.name, url: item.url }, words, isSure };
  } catch (error) {
    if (error instanceof SiteUnavailable && agent.mode === 'approve_writes') return { isSure: false };
    throw error;
  }
}

/** A file that is there already may be shown elsewhere, so an import does not change its words. */
function requireSameWords(asked: MediaCaption, held: MediaCaption, copy: JsonObject): void {
  const tidy = (words = ''): string => words.trim().replaceAll(/\s+/g, ' ');
  const parts = (['title', 'alt'] as const).filter(
    (part) => asked[part] !== undefined && tidy(asked[part]) !== tidy(held[part]),
  );
  if (parts.length === 0) return;
  const named = parts.join(' and ');
  throw new Problem(
    'duplicate_has_other_words',
    `Nothing was written: this file is on the site or queued already (extra.storage_id), with another ${named}. Call again without ${named} to use it as it is, or change it with save_record on the panel of the site's files.`,
    { ...copy, ...Object.fromEntries(parts.map((part) => [part, held[part] ?? ''])) },
  );
}

const text = z.string().max(5000).optional();

export const importMedia = defineTool({
  name: 'import_media',
  description:
    'Uploads a picture, document, audio or video from a public url, a path in a shared folder, or base64 data with filename. Answers storage_id.',
  effect: 'add',
  available: hasMedia,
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
    const { media, files, settings } = services;
    const intake = { preparer: media.preparer, files, settings };
    const prepared =
      fetched.get(input) ?? (await fetchAndPrepare(intake, connection, input, { keep: !dryRun, signal }));
    fetched.set(input, prepared);
    const { file, caption, adjustments } = prepared;
    const { copy, words: held = {}, isSure } = await existingCopy(prepared, call);
    if (copy) requireSameWords(input, held, copy);
    const words = { ...caption, title: input.title ?? caption.title, alt: input.alt ?? caption.alt };
    const id = (copy?.storage_id as RecordId | undefined) ?? planner.upload(file, words);
    if (!isSure) planner.drafts[0]?.plan.cautions.push(MAYBE_DUPLICATE);
    if (!copy && file.mimeType === SVG) planner.drafts[0]?.plan.cautions.push(MAY_HOLD_SCRIPTS);
    if (!copy && prepared.looksDamaged) planner.drafts[0]?.plan.cautions.push(LOOKS_DAMAGED);
    await planAttaching(input.attach, id, planner);
    return copy
      ? { ...copy, duplicate: true }
      : { name: file.name, prepared: adjustments.length > 0 ? adjustments : undefined };
  },
  answer: storedAnswer,
});

export const generateImage = defineTool({
  name: 'generate_image',
  description: "Makes a picture on the site, spending the site's credits. Answers storage_id.",
  effect: 'add',
  available: (connection) => connection.capabilities?.generatesImages === true,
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
