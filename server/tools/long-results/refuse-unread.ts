import { Problem } from '../../common/problem.ts';
import type { PanelAddress, RecordId } from '../../sites/contract/panel.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import { openPanel } from '../records/open-panel.ts';
import type { ToolCall } from '../tool.ts';

/** For a tool that replaces whole values: one that the agent has seen only in part would lose the rest. */
export async function refuseUnread(
  call: ToolCall,
  address: PanelAddress,
  ids: RecordId[],
  fields: string[],
): Promise<void> {
  const { services, connection, run } = call;
  const unread = services.unreadFields.of(run).filter(({ field }) => fields.includes(field));
  if (unread.length === 0) return;
  const opened = await openPanel(call, address);
  const resolver = services.writes.views(connection, call).ids;
  const byKey = new Map(unread.map((each) => [each.recordKey, each]));
  for (const id of ids) {
    const found = byKey.get(recordKey(opened, id)) ?? byKey.get(recordKey(opened, resolver.ofRecord(opened, id)));
    if (!found) continue;
    const { field, result } = found;
    throw new Problem(
      'read_in_part',
      `Nothing was saved: you have not read all of "${field}" of record ${id}, and saving it whole would lose the rest. Change a part with edit_text, or first read every page of the result with read_more.`,
      { id, field, result },
    );
  }
}
