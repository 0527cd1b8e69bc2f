import type { SeenRequest } from './fault-proxy.ts';

/** Whether a request saves or deletes a record, by any of the drivers. */
export function isWrite({ method, url, headers, body }: SeenRequest) {
  if (/rest_route|wp-json/.test(url)) return method !== 'GET';
  const asksTo = /"name":"(save_record|set_field|delete_record)"|tbl_action=(DELETE|editable_field)/;
  return 'ai-form-insert' in headers || asksTo.test(String(body));
}
