import { SiteUnavailable, toProblem } from '../../common/problem.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { abandon } from '../transitions.ts';
import type { Attempt } from './attempt.ts';
import { reconcile } from './doubt/reconcile.ts';
import { markUncertain } from './outcomes.ts';
import { sendRecordChanges } from './send-records.ts';
import { sendSingleChanges } from './send-single.ts';

/** The site has ended these with an error, so what it holds now is their outcome. */
async function lookForErrored(parts: WriteContext, connection: Connection, { outcomes }: Attempt): Promise<void> {
  const errored = [...outcomes].flatMap(([change, outcome]) =>
    outcome.state === 'errored' ? { change, ...outcome } : [],
  );
  if (errored.length === 0) return;
  try {
    await reconcile(
      parts,
      connection,
      errored.map(({ change }) => change.id),
    );
  } finally {
    const unanswered = errored.filter(({ change }) => parts.writes.statusOf(change.id) === 'sending');
    parts.store.durably(() =>
      unanswered.forEach(({ change, problem }) => markUncertain(parts, change, problem.message)),
    );
  }
}

/** Throws what holds up the whole site. What concerns these changes alone fails them, so that the rest can go on. */
async function handleFailure(
  parts: WriteContext,
  connection: Connection,
  changes: Change[],
  error: unknown,
): Promise<void> {
  const { store, writes, log } = parts;
  const problem = toProblem(error);
  const sent = changes.filter(({ id }) => writes.statusOf(id) === 'sending');
  store.durably(() => sent.forEach((change) => markUncertain(parts, change, problem.message)));
  if (problem instanceof SiteUnavailable) connection.noteHealth(problem);
  const isDiskFault = problem !== error && problem.code !== 'internal';
  if (problem instanceof SiteUnavailable || isDiskFault) throw error;
  if (problem !== error) log.fault('sending', error);
  const unsent = (): Change[] => changes.filter((change) => writes.queue.isStillApproved(change));
  if (unsent().length === 0) return;
  await connection.requireUp();
  store.durably(() => unsent().forEach((change) => abandon(parts, change, 'failed', { problem: problem.toJSON() })));
}

/** Checks and sends changes that go together, and stores what became of each. None is left `sending`. */
export async function sendBatch(
  parts: WriteContext,
  connection: Connection,
  changes: Change[],
  attempt: Attempt,
): Promise<void> {
  const send = changes.every(({ plan }) => 'address' in plan.operation) ? sendRecordChanges : sendSingleChanges;
  try {
    if (connection.loginRefusal) throw connection.loginRefusal;
    await send(parts, connection, changes, attempt);
    await lookForErrored(parts, connection, attempt);
  } catch (error) {
    await handleFailure(parts, connection, changes, error);
  } finally {
    attempt.age.end();
  }
}
