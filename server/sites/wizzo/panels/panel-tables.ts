import { asText, isObject, type Json, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Outcome } from '../../contract/operation.ts';
import type { Panel, PanelAddress, RowPage, RowQuery } from '../../contract/panel.ts';
import { failedWrite } from '../../http/failures.ts';
import { findJson, type Reply, unexpectedReply } from '../../http/reply.ts';
import type { Target } from '../gateway.ts';
import { ID_COLUMN, KEYS } from '../guesses.ts';
import { actionOutcome } from '../outcomes.ts';
import { readRowPage } from '../records/rows.ts';
import { namedEntries, readOptions } from '../schema/schema.ts';
import { first } from '../shapes.ts';
import { queryArguments } from '../tool-arguments.ts';
import { failureIn, type PanelHttp, type PanelRequest } from './panel-http.ts';

const MAX_CELL_MARKUP = 100_000;

/** What a page says of its table or form, or nothing where it answers as to a browser. */
export function discovered(reply: Reply): JsonObject | undefined {
  const failure = failureIn(reply);
  if (failure && failure.problem.code !== 'refused_by_site') throw failure.problem;
  const answer = failure ? undefined : findJson(reply.text);
  return isObject(answer) ? answer : undefined;
}

export async function discoverTable(http: PanelHttp, address: PanelAddress): Promise<JsonObject | undefined> {
  return discovered(await http.send({ address, page: address.page, effect: 'read', header: 'AI-Table-Discovery' }));
}

/** Gives the rows as `list_rows` does: a static select as its label, and HTML as text. */
export async function listRows(http: PanelHttp, { address, schema }: Panel, query: RowQuery): Promise<RowPage> {
  const form = { tbl_action: 'get_lines', tblID: schema.table?.id, ...queryArguments(query) };
  const [reply, { convert }] = await Promise.all([
    http.send({ address, page: address.page, effect: 'read', form }),
    import('html-to-text'),
  ]);
  const failure = failureIn(reply);
  if (failure) throw failure.problem;
  const answer = findJson(reply.text);
  if (answer === undefined) {
    if (schema.table) throw unexpectedReply(reply);
    throw new Problem('no_table', `The panel "${address.panel}" has no table.`, { panel: address.panel });
  }

  const page = readRowPage(answer, query);
  const columns = new Map(namedEntries(first(schema.native?.table, KEYS.columns)));
  const show = (name: string, cell: Json): Json => {
    if (typeof cell !== 'string') return cell;
    const label = readOptions(columns.get(name) ?? {}).find((option) => asText(option.value) === cell)?.label;
    return (
      label ??
      (/[<&]/.test(cell) ? convert(cell.slice(0, MAX_CELL_MARKUP), PLAIN_TEXT) : cell).replaceAll(/\s+/g, ' ').trim()
    );
  };
  for (const { cells } of page.rows) for (const [name, cell] of Object.entries(cells)) cells[name] = show(name, cell);

  const ignored = Object.keys(query.filters).filter((name) => schema.table && name !== ID_COLUMN && !columns.has(name));
  return ignored.length > 0
    ? { ...page, warning: `The panel ignored filters that are not its columns: ${ignored.join(', ')}` }
    : page;
}

const PLAIN_TEXT = {
  wordwrap: false as const,
  // The converter recurses, so a cell of unclosed tags would keep its whole page from being listed.
  limits: { maxDepth: 200 },
  selectors: [
    { selector: 'img', format: 'skip' },
    ...['a', 'span'].map((selector) => ({ selector, format: 'inline' })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'ul', 'ol', 'li', 'blockquote'].map((selector) => ({
      selector,
      format: 'block',
    })),
  ],
};

/** A table action or a form's button. Anything but the panel's JSON leaves the outcome open. */
export async function act(http: PanelHttp, request: Omit<PanelRequest, 'effect'>): Promise<Outcome> {
  try {
    const reply = await http.send({ ...request, effect: 'write' });
    const answer = findJson(reply.text);
    return failureIn(reply) ?? (answer === undefined ? failedWrite(unexpectedReply(reply)) : actionOutcome(answer));
  } catch (error) {
    return failedWrite(error);
  }
}

export function actOnTable(
  http: PanelHttp,
  { panel, id, guard }: Target,
  action: string,
  values: JsonObject = {},
): Promise<Outcome> {
  const { address, schema } = panel;
  return act(http, {
    address,
    page: address.page,
    guard,
    form: { tbl_action: action, tblID: schema.table?.id, id, ...values },
  });
}
