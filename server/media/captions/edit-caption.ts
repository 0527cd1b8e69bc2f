import { Problem } from '../../common/problem.ts';
import type { Mirrors } from '../../mirror/mirrors.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Channel } from '../../writes/model/change.ts';
import type { WritePipeline } from '../../writes/pipeline.ts';
import { planCompanions } from '../../writes/plan/companions/plan-companions.ts';
import { planGalleryWords } from './gallery-words.ts';
import { type HeldCaption, type NamedFile, readCaptions } from './plan-captions.ts';
import { differingParts, onlyParts } from './words.ts';

export async function editableCaption(connection: Connection, file: NamedFile): Promise<HeldCaption> {
  const held = (await readCaptions(connection, [file])).get(String(file.id));
  if (held && Object.keys(held.words).length > 0) return held;
  throw new Problem(
    'captions_not_editable',
    "This connection cannot change this file's words. Edit them in the site's own admin.",
  );
}

/** A person's own edit, sent at once. `seen` is what they began from. Answers the write, if anything differs. */
export async function editCaption(
  { writes, mirrors }: { writes: WritePipeline; mirrors: Mirrors },
  connection: Connection,
  { file, seen, words }: { file: NamedFile; seen: MediaCaption; words: MediaCaption },
  channel: Channel,
): Promise<number | undefined> {
  const planner = writes.planner(connection, { access: 'write' });
  const held = await editableCaption(connection, file);
  const changes = onlyParts(differingParts(words, held.words), (part) => part in held.words);
  if (Object.keys(changes).length === 0) return undefined;
  if (Object.keys(differingParts(held.words, seen)).some((part) => part in changes)) {
    throw new Problem(
      'captions_changed',
      'Someone has changed these words on the site since you opened them, so nothing was saved. Close the editor and open it again.',
    );
  }
  await held.plan(planner, changes);
  const onlyOver = onlyParts(held.words, (part) => part in changes);
  await planGalleryWords(mirrors, connection, planner, new Map([[String(file.id), { words: changes, onlyOver }]]));
  await planCompanions(mirrors, connection, planner);
  await planner.finish();
  return writes.submit({ siteId: connection.id, tool: 'save_record', title: file.name }, planner, channel);
}
