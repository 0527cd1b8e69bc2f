import PQueue from 'p-queue';
import { batches } from '../../../common/pacing/batches.ts';
import { asObject } from '../../../common/json.ts';
import { isRefusal, toProblem } from '../../../common/problem.ts';
import type { Outcome, RecordRequest, SendGuard } from '../../contract/operation.ts';
import type { Calls } from '../adapters/adapter.ts';
import { adaptersOf } from '../adapters/index.ts';
import { toRecord } from '../records.ts';
import { unreadableAnswer } from '../rest/outcomes.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { shapeOf } from '../schema/shape.ts';
import { BATCH_SIZE, CallSender, type Sent } from './call-sender.ts';
import { callsFor } from './calls.ts';
import { requestFor } from './preparing.ts';

type Job = { request: RecordRequest; calls: Calls; outcome?: Outcome };

function outcomeOf({ request: { panel, operation }, calls: [{ idIn }] }: Job, sent: Sent): Outcome {
  if ('state' in sent) return sent;
  const { body } = sent;
  if (operation.kind === 'delete' && asObject(body).deleted === true)
    return { state: 'done', id: operation.id, record: null };
  const id = idIn ? idIn(body) : asObject(body).id;
  if (typeof id !== 'number' && typeof id !== 'string') return unreadableAnswer();
  const mode = operation.kind === 'insert' || operation.kind === 'update' ? operation.kind : undefined;
  const isWhole = !idIn && !adaptersOf(shapeOf(panel)).some((adapter) => 'readMore' in adapter);
  return { state: 'done', id, mode, record: isWhole ? toRecord(panel, asObject(body)) : undefined };
}

/** Jobs of one way can share a request, but for `inTurn` and `alone`. */
function wayOf({ request, calls: [call] }: Job): string {
  if (call.inTurn) return 'inTurn';
  return call.batching?.route ?? (shapeOf(request.panel).batches && !call.idIn ? 'batch' : 'alone');
}

export class RecordWriter {
  readonly #api: RestApi;
  readonly #sender: CallSender;
  readonly #oneAtATime = new PQueue({ concurrency: 1 });

  constructor(api: RestApi) {
    this.#api = api;
    this.#sender = new CallSender(api);
  }

  async send(requests: RecordRequest[], guard: SendGuard): Promise<Outcome[]> {
    const planned = requests.map((request): Job | { outcome: Outcome } => {
      try {
        return { request, calls: callsFor(request, this.#api.now()) };
      } catch (error) {
        return { outcome: { state: 'refused', problem: toProblem(error) } };
      }
    });
    const {
      inTurn = [],
      alone = [],
      ...batched
    } = Object.groupBy(
      planned.filter((job) => 'calls' in job),
      wayOf,
    );
    const run = async (jobs: Job[]): Promise<void> => {
      const answers = await this.#sender.send(
        jobs.map(({ calls: [call] }) => call),
        guard,
      );
      await Promise.all(jobs.map((job, at) => this.#finish(job, answers[at]!)));
    };
    await Promise.all([
      ...Object.values(batched).flatMap((jobs = []) => batches(jobs, BATCH_SIZE).map(run)),
      ...alone.map((job) => run([job])),
      ...inTurn.map((job) => this.#oneAtATime.add(async () => (await this.#complete(job)) && run([job]))),
    ]);
    return planned.map(({ outcome }) => outcome!);
  }

  /** Answers whether the job can go. */
  async #complete(job: Job): Promise<boolean> {
    const [call] = job.calls;
    try {
      Object.assign(call.body, await call.lateBody?.(this.#api));
      return true;
    } catch (error) {
      job.outcome = { state: isRefusal(error) ? 'refused' : 'not_sent', problem: toProblem(error) };
      return false;
    }
  }

  /** Makes the write's further calls, and then whatever its adapters have follow it. */
  async #finish(job: Job, first: Sent): Promise<void> {
    const { request } = job;
    const [, ...further] = job.calls;
    let outcome = outcomeOf(job, first);
    const warnings: (string | undefined)[] = [];
    for (const callFor of further) {
      if (outcome.state !== 'done') break;
      const [sent] = await this.#sender.send([callFor(outcome.id!, 'body' in first ? asObject(first.body) : {})]);
      // The record is saved whatever came of this, and reading it back shows which fields hold.
      outcome = { ...outcome, record: undefined };
      if (sent && 'problem' in sent) warnings.push(sent.problem.message);
    }
    job.outcome = outcome;
    if (outcome.state === 'refused' || outcome.state === 'not_sent') return;
    for (const adapter of adaptersOf(shapeOf(request.panel))) {
      const failure = (error: unknown): string =>
        `What should follow this write was not done: ${toProblem(error).message}`;
      warnings.push(await adapter.followUp?.(this.#api, requestFor(adapter, request), outcome).catch(failure));
    }
    const warning = warnings.filter(Boolean).join(' ');
    if (outcome.state === 'done' && warning) job.outcome = { ...outcome, record: undefined, data: { warning } };
  }
}
