import { asObject } from '../../../common/json.ts';
import type { Outcome, SendGuard } from '../../contract/operation.ts';
import type { RecordId } from '../../contract/panel.ts';
import { failedWrite } from '../../http/failures.ts';
import { failedAnswer, unreadableAnswer } from '../rest/outcomes.ts';
import { errorCode, type RestApi } from '../rest/rest-api.ts';
import { MEDIA_ROUTE } from './media-item.ts';

export function removeFile(api: RestApi, id: RecordId, guard: SendGuard): Promise<Outcome> {
  const query = { _method: 'DELETE', force: 'true', _fields: 'deleted' };
  return api.writeJson(`${MEDIA_ROUTE}/${Number(id)}`, query, {}, guard).then((answer) => {
    if (errorCode(answer)) return failedAnswer(api, answer);
    return asObject(answer.body).deleted === true ? { state: 'done', id, record: null } : unreadableAnswer();
  }, failedWrite);
}
