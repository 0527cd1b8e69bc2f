import type { Panel, PanelAddress } from '../../sites/contract/panel.ts';
import type { ToolCall } from '../tool.ts';

export function openPanel(call: ToolCall, address: PanelAddress, refresh = false): Promise<Panel> {
  call.services.writes.views(call.connection, call).ids.refuseIn(address.params ?? {}, 'params');
  return call.connection.open(address, { access: call.access, refresh });
}
