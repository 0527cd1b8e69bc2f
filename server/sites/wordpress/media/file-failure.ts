import type { Outcome } from '../../contract/operation.ts';
import { type Answer, errorCode, type RestApi } from '../rest/rest-api.ts';

/** WordPress's own checks, which run before a file is stored or deleted. Some carry the status 500. */
const CAME_FIRST =
  /^rest_(upload_.+|cannot_(create|edit)|forbidden|(invalid|missing_callback)_param|no_route|post_invalid_id)$/;

/** A plugin can end a request with any status after the work is done, so only the error's code proves anything. */
export function failedFileWrite(api: RestApi, answer: Answer): Outcome {
  const code = errorCode(answer) ?? '';
  // With 500, this code means that the deletion was tried.
  const isRefused = CAME_FIRST.test(code) || (code === 'rest_cannot_delete' && answer.status < 500);
  return { state: isRefused ? 'refused' : 'errored', problem: api.refusal(answer) };
}
