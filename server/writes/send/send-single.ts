import { existsSync } from 'node:fs';
import { Problem, toProblem } from '../../common/problem.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { CallOperation, FileOperation, Outcome, SendGuard } from '../../sites/contract/operation.ts';
import { abilitiesOf, closedAbility } from '../../sites/registry/abilities.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { isPlaceholder } from '../model/placeholders.ts';
import { goneFromSite } from '../plan/baseline.ts';
import { abandon, markApplied, withFinalIds } from '../transitions.ts';
import { keepCopies, readFilesToRemove, refusalForRewording } from '../undo/file-copies.ts';
import type { Attempt } from './attempt.ts';
import { recordFailure, unresolvedId } from './outcomes.ts';
import { refusalsForUse } from './refusals-for-use.ts';

type SingleOperation = FileOperation | CallOperation;

/** Why the file cannot be uploaded or removed. `item` is the one to remove, as it is now. */
function refusalForFile(parts: WriteContext, change: Change, item: MediaItem | undefined): Problem | undefined {
  const { title, operation } = change.plan;
  if (operation.kind === 'upload' && !existsSync(operation.file.source ?? parts.files.pathOf(operation.file.sha256))) {
    return new Problem('file_missing', `"${title}" is no longer on this computer. Import it again.`, { title });
  }
  if (operation.kind !== 'remove_file') return undefined;
  if (isPlaceholder(operation.id)) return unresolvedId();
  return item ? refusalForRewording(parts, change, item) : goneFromSite(title);
}

async function callLocally(
  parts: WriteContext,
  connection: Connection,
  operation: CallOperation,
): Promise<Outcome | undefined> {
  return parts.localCalls
    .get(operation.tool)?.(operation.arguments, connection)
    .then(
      (data) => ({ state: 'done', data }),
      (error: unknown) => ({ state: 'refused', problem: toProblem(error) }),
    );
}

async function perform(
  parts: WriteContext,
  connection: Connection,
  changeId: number,
  operation: SingleOperation,
  guard: SendGuard,
): Promise<Outcome> {
  const { site } = connection;
  switch (operation.kind) {
    case 'upload': {
      const path = operation.file.source ?? parts.files.pathOf(operation.file.sha256);
      const onProgress = (bytes: number): void => parts.onUploadProgress(changeId, bytes);
      return site.media.upload({ ...operation.file, path }, operation.caption, onProgress, guard);
    }
    case 'remove_file':
      return site.media.remove(operation.id, guard);
    case 'call': {
      if (abilitiesOf(connection).some(({ name, isOpen }) => name === operation.tool && !isOpen))
        return { state: 'refused', problem: closedAbility(operation.tool) };
      const outcome = operation.local
        ? await callLocally(parts, connection, operation)
        : await site.callTool(operation, guard);
      return (
        outcome ?? { state: 'refused', problem: new Problem('unknown_tool', `${operation.tool} is no longer offered.`) }
      );
    }
  }
}

/** Uploads, removals of files or calls of the site's own tools: checked together, then sent one by one. */
export async function sendSingleChanges(
  parts: WriteContext,
  connection: Connection,
  stored: Change[],
  attempt: Attempt,
): Promise<void> {
  const { store, writes, events } = parts;
  await keepCopies(parts, connection, stored);
  attempt.age.restart();
  const changes = stored.map((change) => ({ ...change, plan: withFinalIds(parts, change.plan) }));
  const [inUse, files] = await Promise.all([
    refusalsForUse(parts.mirrors, connection, changes),
    readFilesToRemove(connection, changes),
  ]);
  for (const change of changes) {
    const operation = change.plan.operation as SingleOperation;
    // No read need go before these, and a request to a site that is down would leave their outcome unknown.
    if (connection.health.state !== 'online') await connection.use((site) => site.ping());
    if (!writes.queue.isStillApproved(change)) continue;
    const problem = (refusalForFile(parts, change, files.get(change)) ?? inUse.get(change.id))?.toJSON();
    if (problem) {
      store.durably(() => abandon(parts, change, operation.kind === 'upload' ? 'failed' : 'stale', { problem }));
      continue;
    }
    store.durably(() => writes.setStatus(change, 'sending', {}, { asked: {} }));
    const [outcome] = (await attempt.send([change], async (guard) => [
      await perform(parts, connection, change.id, operation, guard),
    ])) as [Outcome];
    store.durably(() => {
      if (outcome.state !== 'done') return recordFailure(parts, change, outcome);
      markApplied(parts, change, {
        id: operation.kind === 'remove_file' ? operation.id : outcome.id,
        data: outcome.data,
      });
    });
    if (outcome.state === 'not_sent' || outcome.state === 'unknown') return;
    if (outcome.state === 'done' && operation.kind !== 'call') events.changed('media');
  }
}
