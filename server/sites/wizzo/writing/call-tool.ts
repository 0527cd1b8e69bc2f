import type { CallOperation, Outcome, SendGuard } from '../../contract/operation.ts';
import { asText, type Json, type JsonObject } from '../../../common/json.ts';
import { failedWrite } from '../../http/failures.ts';
import type { Gateway } from '../gateway.ts';
import { KEYS } from '../guesses.ts';
import { withNewId } from '../outcomes.ts';
import { queryRows, wasCut } from '../sql/query-answer.ts';

/** The tools that Paneldesk has too, with their answers in the shape that `Site.callTool` names. */
const TWINS = new Map<string, (gateway: Gateway, args: JsonObject) => Promise<Json | undefined>>([
  [
    'db_query',
    async ({ tools }, args) => {
      const answer = await tools.read('db_query', args);
      const rows = queryRows(answer);
      return { rows, truncated: wasCut(answer, rows) };
    },
  ],
  ['claim_items', async (gateway, args) => gateway.claim?.(args)],
  ['notify_admin', (gateway, { message }) => gateway.notifyAdmin(asText(message)).then(() => null)],
]);

export async function callTool(
  gateway: Gateway,
  { tool, arguments: args }: CallOperation,
  guard?: SendGuard,
): Promise<Outcome | undefined> {
  const twin = TWINS.get(tool);
  if (twin)
    return twin(gateway, args).then((data) => (data === undefined ? undefined : { state: 'done', data }), failedWrite);
  const outcome = await gateway.tools.write(tool, args, guard);
  // Nothing of a site's own tool can be looked for, so its own no stands.
  if (outcome.state === 'errored' && outcome.problem.code === 'refused_by_site')
    return { ...outcome, state: 'refused' };
  return tool === 'generate_image' ? withNewId(outcome, KEYS.storageId) : outcome;
}
