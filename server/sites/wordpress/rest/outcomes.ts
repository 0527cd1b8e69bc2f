import { asObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Outcome } from '../../contract/operation.ts';
import { type Answer, errorCode, isPluginExit, type RestApi } from './rest-api.ts';

/** The errors of WordPress's own checks, which run before anything is saved. Some carry the status 500. */
const CAME_FIRST = new RegExp(
  `^(${[
    'rest_(no_route|forbidden|batch_not_allowed|missing_callback_param|trash_not_supported|already_trashed)',
    'rest_invalid_(author|field|json)',
    'rest_(post_invalid|term_invalid|comment_invalid|cannot_(edit|create|publish|assign)|upload_).*',
    'empty_content|term_exists|missing_parent|comment_(duplicate|flood)',
  ].join('|')})$`,
);

function cameFirst(answer: Pick<Answer, 'status' | 'body'>): boolean {
  const code = errorCode(answer) ?? '';
  const data = asObject(asObject(answer.body).data);
  // Custom fields are saved after their record, and an error about one names its key.
  if (isPluginExit(answer) || 'key' in data) return false;
  if (code === 'rest_invalid_param') return 'params' in data;
  // With 500, these mean that it was tried.
  if (code === 'rest_cannot_delete' || code === 'rest_cannot_update') return answer.status < 500;
  return CAME_FIRST.test(code);
}

/** For a write that WordPress answered with an error. A plugin can end one with any status, so that proves nothing. */
export function failedAnswer(
  api: RestApi,
  answer: Pick<Answer, 'status' | 'body'>,
): Extract<Outcome, { problem: Problem }> {
  return { state: cameFirst(answer) ? 'refused' : 'errored', problem: api.refusal(answer) };
}

export function unreadableAnswer(): Outcome {
  const message = 'WordPress answered without saying what it did. Look at the site before trying again.';
  return { state: 'unknown', problem: new Problem('unreadable_answer', message) };
}
