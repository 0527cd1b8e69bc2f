import { api, client, queryClient } from '../../api/client.ts';
import { type Draft, fileOf } from './draft.ts';

/** Has the server revoke a password that was made for this draft. One that is being saved is not abandoned. */
export function abandonLogin(draft: Draft): void {
  if ((!draft.attempt && !draft.password) || queryClient.isMutating({ mutationKey: api.sites.add.mutationKey() }))
    return;
  const file = draft.password ? fileOf({ ...draft, name: draft.kind, hasDatabase: false }) : undefined;
  // Nobody waits for this, and the server does the same by itself for a login that it holds.
  client.setup.abandon.mutate({ id: draft.attempt?.id, file }).catch(() => undefined);
}
