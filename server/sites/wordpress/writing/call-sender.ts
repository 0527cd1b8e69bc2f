import { asList, asObject, type Json } from '../../../common/json.ts';
import { HOUR } from '../../../common/time.ts';
import type { Outcome, SendGuard } from '../../contract/operation.ts';
import { type Failure, failedWrite } from '../../http/failures.ts';
import type { Batching, Call } from '../adapters/adapter.ts';
import { failedAnswer, unreadableAnswer } from '../rest/outcomes.ts';
import { type Answer, errorCode, queryText, type RestApi } from '../rest/rest-api.ts';

/** The most that WordPress takes in one batch. */
export const BATCH_SIZE = 25;
const BATCHES_OFF_MS = HOUR;

const CORE_BATCHING: Batching = {
  route: '/batch/v1',
  pack: (calls) => ({
    requests: calls.map(({ method, route, query, body }) => ({ method, path: `${route}?${queryText(query)}`, body })),
  }),
  unpack: (answer) =>
    asList(asObject(answer).responses)
      .map(asObject)
      .map(({ status, body = null }) => ({ status: Number(status), body })),
};

/** What a call was answered with, unless it failed. */
export type Sent = { body: Json } | Outcome;

/** Whether it was stopped before WordPress ran any of it, for a reason that single writes may not meet. */
function wasTurnedAway({ state, problem }: Failure): boolean {
  if (state === 'errored') return false;
  return state === 'refused' || problem.code === 'site_firewall' || problem.extra?.status === 404;
}

/** Sends calls as one batch where the site takes that. No call is ever sent again once WordPress may have run it. */
export class CallSender {
  readonly #api: RestApi;
  #batchesOffUntil = 0;

  constructor(api: RestApi) {
    this.#api = api;
  }

  async send(calls: Call[], guard?: SendGuard): Promise<Sent[]> {
    const alone = (some: Call[]): Promise<Sent[]> => Promise.all(some.map((call) => this.#sendAlone(call, guard)));
    if (calls.length === 1 || performance.now() < this.#batchesOffUntil) return alone(calls);
    const batch = await this.#sendBatch(calls, guard);
    if (Array.isArray(batch)) return batch;
    if (!wasTurnedAway(batch)) return calls.map(() => batch);

    // One write shows whether it is we who are turned away, and then the rest would only lengthen a ban.
    const first = await this.#sendAlone(calls[0]!, guard);
    if ('state' in first && first.state === 'not_sent') return calls.map(() => first);
    const answers = [first, ...(await alone(calls.slice(1)))];
    // The cause may have passed, or lain in one text. Only an empty batch shows that batches as such are barred.
    if (answers.some((sent) => 'body' in sent) && !Array.isArray(await this.#sendBatch([])))
      this.#batchesOffUntil = performance.now() + BATCHES_OFF_MS;
    return answers;
  }

  #sendAlone({ method, route, query, body }: Call, guard?: SendGuard): Promise<Sent> {
    return this.#api
      .writeJson(route, { ...query, _method: method === 'DELETE' ? method : undefined }, body, guard)
      .then((answer) => this.#read(answer), failedWrite);
  }

  async #sendBatch(calls: Call[], guard?: SendGuard): Promise<Sent[] | Failure> {
    const batching = calls[0]?.batching ?? CORE_BATCHING;
    const answer = await this.#api.writeJson(batching.route, {}, batching.pack(calls), guard).catch(failedWrite);
    if ('state' in answer) return answer;
    if (errorCode(answer)) return failedAnswer(this.#api, answer);
    const responses = batching.unpack(answer.body);
    if (responses.length !== calls.length) return calls.map(unreadableAnswer);
    return Promise.all(
      responses.map((result, at) => {
        if (errorCode(result) === 'rest_batch_not_allowed') return this.#sendAlone(calls[at]!, guard);
        return this.#api.throwIfLoggedOut(result).then(() => this.#read(result), failedWrite);
      }),
    );
  }

  #read(answer: Pick<Answer, 'status' | 'body'>): Sent {
    return errorCode(answer) ? failedAnswer(this.#api, answer) : { body: answer.body };
  }
}
