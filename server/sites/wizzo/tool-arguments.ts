import type { JsonObject } from '../../common/json.ts';
import type { Panel, PanelAddress, RowQuery } from '../contract/panel.ts';

// The arguments of WIZZO's panel tools, as they are sent by token and as they are logged by panels.

export function tableArguments({ panel, page, params }: PanelAddress): JsonObject {
  return { panel, page, params };
}

export function formArguments({ panel, formPage, params }: PanelAddress): JsonObject {
  return { panel, form_page: formPage, params };
}

export function queryArguments({ pageNumber, search, filters, orderBy, orderDirection }: RowQuery): JsonObject {
  return {
    pgnm: pageNumber,
    q: search,
    filters: Object.keys(filters).length > 0 ? filters : undefined,
    order_by: orderBy,
    order_dir: orderDirection,
  };
}

export function listArguments(panel: Panel, query: RowQuery): JsonObject {
  return { ...tableArguments(panel.address), ...queryArguments(query), with_actions: query.withActions || undefined };
}
