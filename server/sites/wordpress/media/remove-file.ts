import { asObject } from '../../../common/json.ts';
import type { Outcome } from '../../contract/operation.ts';
import type { RecordId } from '../../contract/panel.ts';
import { failedWrite } from '../../http/failures.ts';
import { unreadableAnswer } from '../record-writer.ts';
import { errorCode, type RestApi } from '../rest/rest-api.ts';
import { failedFileWrite } from './file-failure.ts';
import { MEDIA_ROUTE } from './media-item.ts';

export function removeFile(api: RestApi, id: RecordId): Promise<Outcome> {
  const query = { _method: 'DELETE', force: 'true', _fields: 'deleted' };
  return api.writeJson(`${MEDIA_ROUTE}/${Number(id)}`, query, {}).then((answer) => {
    if (errorCode(answer)) return failedFileWrite(api, answer);
    return asObject(answer.body).deleted === true ? { state: 'done', id, record: null } : unreadableAnswer();
  }, failedWrite);
}
