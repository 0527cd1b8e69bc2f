import PQueue from 'p-queue';
import { batches } from '../../common/batches.ts';
import { asList, asObject, isObject } from '../../common/json.ts';
import { Problem, toProblem } from '../../common/problem.ts';
import type { DriverNotes } from '../contract/driver.ts';
import type { Outcome, RecordRequest } from '../contract/operation.ts';
import { failedWrite, notRun, unsent } from '../http/failures.ts';
import { type Call, callFor } from './calls.ts';
import { toRecord } from './records.ts';
import { type Answer, type RestApi, errorCode, queryText } from './rest/rest-api.ts';
import { shapeOf } from './schema/shape.ts';
import { noteComments, restoreComments } from './trashed-comments.ts';

export const BATCH_SIZE = 25;

type Job = { request: RecordRequest; call: Call; outcome?: Outcome };
type Result = Pick<Answer, 'status' | 'body'>;

/** Errors that WordPress raises before it saves anything. */
const BEFORE_SAVING =
  /^(rest_(invalid_(param|author|field|json)|missing_callback_param|no_route|forbidden|trash_not_supported|(post|term)_invalid|cannot_(edit|create|publish|assign))|db_(insert|update)_error|empty_content|term_exists|missing_parent)/;

export function unreadableAnswer(): Outcome {
  const message = 'WordPress answered without saying what it did. Look at the site before trying again.';
  return { state: 'unknown', problem: new Problem('unreadable_answer', message) };
}

export class RecordWriter {
  readonly #api: RestApi;
  readonly #notes: DriverNotes;
  /** Widgets and the list of sticky posts are each one stored setting: writes at the same moment would undo each other. */
  readonly #oneAtATime = new PQueue({ concurrency: 1 });
  #batchRefused = false;

  constructor(api: RestApi, notes: DriverNotes) {
    this.#api = api;
    this.#notes = notes;
  }

  async send(requests: RecordRequest[]): Promise<Outcome[]> {
    const planned = requests.map((request): Job | { outcome: Outcome } => {
      try {
        return { request, call: callFor(request, this.#api.now()) };
      } catch (error) {
        return { outcome: { state: 'refused', problem: toProblem(error) } };
      }
    });
    const jobs = planned.filter((job) => 'call' in job);
    const posts = jobs.filter(({ request }) => shapeOf(request.panel).family === 'post');
    const trashing = posts.filter(({ call }) => call.method === 'DELETE');
    await noteComments(
      this.#api,
      this.#notes,
      trashing.flatMap(({ request }) => request.record?.id ?? []),
    ).catch((error: unknown) => trashing.forEach((job) => (job.outcome = unsent(error))));

    const {
      batch = [],
      alone = [],
      inTurn = [],
    } = Object.groupBy(
      jobs.filter(({ outcome }) => !outcome),
      ({ request, call }) => {
        const shape = shapeOf(request.panel);
        if (shape.family === 'widget' || 'sticky' in call.body) return 'inTurn';
        return shape.batches ? 'batch' : 'alone';
      },
    );
    await Promise.all([
      ...batches(batch, BATCH_SIZE).map((group) => this.#sendTogether(group)),
      ...alone.map((job) => this.#sendAlone(job)),
      ...inTurn.map((job) => this.#oneAtATime.add(() => this.#sendAlone(job).then(() => this.#placeWidget(job)))),
    ]);
    await Promise.all(posts.map((job) => this.#finishRestoring(job)));
    return planned.map(({ outcome }) => outcome ?? unreadableAnswer());
  }

  async #sendAlone(job: Job): Promise<void> {
    const { method, route, query, body } = job.call;
    job.outcome = await this.#api
      .writeJson(route, { ...query, _method: method === 'DELETE' ? method : undefined }, body)
      .then((answer) => this.#outcomeOf(job, answer), failedWrite);
  }

  async #sendTogether(jobs: Job[]): Promise<void> {
    if (jobs.length > 1 && !this.#batchRefused && (await this.#tryBatch(jobs))) return;
    await Promise.all(jobs.map((job) => this.#sendAlone(job)));
  }

  /** False if the batch was turned away whole, so that its writes may go one by one. */
  async #tryBatch(jobs: Job[]): Promise<boolean> {
    const requests = jobs.map(({ call }) => ({
      method: call.method,
      path: `${call.route}?${queryText(call.query)}`,
      body: call.body,
    }));
    try {
      const answer = await this.#api.writeJson('/batch/v1', {}, { requests });
      if (answer.status >= 500) throw this.#api.refusal(answer);
      if (answer.status >= 400) throw notRun(this.#api.refusal(answer));
      const responses = asList(asObject(answer.body).responses).map(asObject);
      if (responses.length !== jobs.length) return true;
      await Promise.all(
        jobs.map(async (job, at) => {
          const result = { status: Number(responses[at]!.status), body: responses[at]!.body ?? null };
          if (errorCode(result) === 'rest_batch_not_allowed') await this.#sendAlone(job);
          else
            job.outcome = await this.#api
              .throwIfLoggedOut(result)
              .then(() => this.#outcomeOf(job, result), failedWrite);
        }),
      );
    } catch (error) {
      const outcome = failedWrite(error);
      if (outcome.state === 'refused' || outcome.problem.extra?.status === 404) {
        this.#batchRefused = outcome.problem.code !== 'too_large_for_site';
        return false;
      }
      for (const job of jobs) job.outcome = outcome;
    }
    return true;
  }

  #outcomeOf({ request, call }: Job, result: Result): Outcome {
    const { panel, operation } = request;
    const { body } = result;
    const code = errorCode(result);
    if (code === undefined) {
      if (!isObject(body)) return unreadableAnswer();
      if (operation.kind === 'delete' && body.deleted === true)
        return { state: 'done', id: operation.id, record: null };
      if (body.id === undefined) return unreadableAnswer();
      const record = toRecord(panel, body);
      const mode = operation.kind === 'insert' || operation.kind === 'update' ? operation.kind : undefined;
      return { state: 'done', id: record.id, mode, record };
    }
    const problem = this.#api.refusal(result);
    if (BEFORE_SAVING.test(code)) return { state: 'refused', problem };
    if (result.status >= 500) return { state: 'unknown', problem };
    // Custom fields are checked and saved one by one, after the record itself.
    const savedInSteps = 'fields' in operation && ('meta' in call.body || 'acf' in call.body);
    if (!savedInSteps) return { state: 'refused', problem };
    if (operation.kind === 'insert') return { state: 'unknown', problem };
    if (Object.keys(operation.fields).length === 1) return { state: 'refused', problem };
    return { state: 'done', id: operation.id, mode: 'update', data: { warning: problem.message } };
  }

  /** WordPress 6.1 answers that a new widget is in its area, then files it as inactive. Moving it there holds. */
  async #placeWidget({ request, call, outcome }: Job): Promise<void> {
    const isNewWidget = request.operation.kind === 'insert' && shapeOf(request.panel).family === 'widget';
    if (!isNewWidget || outcome?.state !== 'done') return;
    const move: Job = {
      request,
      call: { ...call, route: `${call.route}/${outcome.id}`, body: { sidebar: call.body.sidebar } },
    };
    await this.#sendAlone(move);
    outcome.record = move.outcome?.state === 'done' ? move.outcome.record : undefined;
  }

  async #finishRestoring({ request: { record }, outcome }: Job): Promise<void> {
    if (!record?.trashed || outcome?.state !== 'done' || outcome.record?.trashed !== false) return;
    if (await restoreComments(this.#api, this.#notes, record.id).catch(() => false)) return;
    outcome.data = { warning: 'Some of its comments are still hidden. Tell whoever maintains the site.' };
  }
}
