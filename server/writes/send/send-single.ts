import { existsSync } from 'node:fs';
import { asUnavailable, Problem, toProblem } from '../../common/problem.ts';
import type { CallOperation, FileOperation, Outcome } from '../../sites/contract/operation.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { isPlaceholder } from '../model/placeholders.ts';
import { goneFromSite } from '../plan/baseline.ts';
import { abandon, markApplied, withFinalIds } from '../transitions.ts';
import { isUnchangedApproval, recordFailure, unresolvedId } from './outcomes.ts';

type SingleOperation = FileOperation | CallOperation;
type Checked = { change: Change; operation: SingleOperation; problem?: Problem };

async function objection(
  parts: WriteContext,
  connection: Connection,
  change: Change,
  operation: SingleOperation,
): Promise<Problem | undefined> {
  const { title, uses = [] } = change.plan;
  if (operation.kind === 'upload' && !existsSync(operation.file.source ?? parts.files.pathOf(operation.file.sha256))) {
    return new Problem('file_missing', `"${title}" is no longer on this computer. Import it again.`, { title });
  }
  if (operation.kind !== 'remove_file') return undefined;
  if (isPlaceholder(operation.id)) return unresolvedId();
  const [[item], now] = await connection.use((site) =>
    Promise.all([site.media.read([operation.id]), site.media.findUses(operation.id)]),
  );
  if (!item) return goneFromSite(title);
  const added = now.uses.filter((use) => !uses.some((known) => known.panel === use.panel && known.id === use.id));
  if (added.length === 0) return undefined;
  const places = added.map((use) => use.title).join(', ');
  return new Problem('file_now_in_use', `"${title}" was not deleted, since it has come into use in: ${places}.`, {
    title,
    places,
  });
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
): Promise<Outcome> {
  const { site } = connection;
  switch (operation.kind) {
    case 'upload': {
      const path = operation.file.source ?? parts.files.pathOf(operation.file.sha256);
      return site.media.upload({ ...operation.file, path }, operation.caption, (bytes) =>
        parts.onUploadProgress(changeId, bytes),
      );
    }
    case 'remove_file':
      return site.media.remove(operation.id, () => undefined);
    case 'call': {
      const outcome = operation.local
        ? await callLocally(parts, connection, operation)
        : await site.callTool?.(operation);
      return (
        outcome ?? { state: 'refused', problem: new Problem('unknown_tool', `${operation.tool} is no longer offered.`) }
      );
    }
  }
}

async function send(
  parts: WriteContext,
  connection: Connection,
  { change, operation, problem }: Checked,
): Promise<void> {
  // No read need go before these, and a request to a site that is down would leave their outcome unknown.
  if (connection.health.state !== 'online') await connection.use((site) => site.ping());
  const isCleared = parts.store.durably(() => {
    if (!isUnchangedApproval(parts, change)) return false;
    if (problem)
      abandon(parts, change, operation.kind === 'upload' ? 'failed' : 'stale', { problem: problem.toJSON() });
    else parts.writes.setStatus(change, 'sending', {}, { asked: {} });
    return !problem;
  });
  if (!isCleared) return;

  const outcome = await perform(parts, connection, change.id, operation);
  parts.store.durably(() => {
    if (outcome.state !== 'done') return recordFailure(parts, connection, change, outcome);
    const id = operation.kind === 'remove_file' ? operation.id : outcome.id;
    markApplied(parts, change, { id, data: outcome.data });
  });
  if (outcome.state === 'not_sent') throw asUnavailable(outcome.problem);
  if (outcome.state === 'done' && operation.kind !== 'call') parts.events.changed('media');
}

/** Uploads, removals of files or calls of the site's own tools: checked together, then sent one by one. */
export async function sendSingleChanges(parts: WriteContext, connection: Connection, changes: Change[]): Promise<void> {
  const check = async (change: Change): Promise<Checked> => {
    const operation = withFinalIds(parts, change.plan).operation as SingleOperation;
    return { change, operation, problem: await objection(parts, connection, change, operation) };
  };
  for (const checked of await Promise.all(changes.map(check))) await send(parts, connection, checked);
}
