import { unescape } from 'node:querystring';
import { asText, type Json, type JsonObject } from '../../../common/json.ts';
import { isRefusal } from '../../../common/problem.ts';
import type { Mirror } from '../../../mirror/mirror.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import { placeOf } from '../../../mirror/references/addresses.ts';
import { withinACall } from '../../../mirror/references/uses.ts';
import type { Fields, Panel, RecordId, SiteRecord } from '../../../sites/contract/panel.ts';
import { fieldFor, sameValue } from '../../../sites/contract/values.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { Change, Following, PlannedChange } from '../../model/change.ts';
import type { Draft } from '../../store/write-store.ts';
import { keepNames, planRecordChange } from '../plan-record.ts';
import type { Planner } from '../planner.ts';
import { listed } from '../record-uses.ts';

/** A slug that a site stores as it is given. */
const CLEAN_SLUG = /^(?!\d+$)[\p{Ll}\p{Lo}\d_]+(-[\p{Ll}\p{Lo}\d_]+)*$/u;
const LONGEST_CLEAN_SLUG = 180;

/** `to` is the new path, where that is certain before the site has saved. */
type Move = { id: RecordId; from: string; to?: string };

/** The site's redirects: their panel, its two fields, and those that lead away from a path. */
type Rules = { panel: Panel; from: string; to: string; leaving: (path?: string) => SiteRecord[] };

/** Decoded, with the slash at its end if it has one. */
function pathOf(link: string): string {
  return (placeOf(link)?.path ?? '') + (link.endsWith('/') ? '/' : '');
}

/** The path of the page with these of its values, unless its new parent has none. */
function pathWith({ records, connection }: Mirror, panel: Panel, link: string, values: Fields): string | undefined {
  const { slug, parent } = panel.schema.pageFields!.address!;
  const [, folder, name, end] = /^(.*)\/([^/]+)(\/?)$/.exec(pathOf(link))!;
  const above = values[parent]
    ? records.get(panel.address.panel, values[parent] as RecordId)?.record.link
    : connection.url;
  const isKnown =
    above !== undefined &&
    !above.includes('?') &&
    (!values[parent] || placeOf(above)?.path !== placeOf(connection.url)?.path);
  if (parent in values && !isKnown) return undefined;
  return `${parent in values ? placeOf(above!)!.path : folder}/${slug in values ? unescape(asText(values[slug])) : name}${end}`;
}

/** The record's own move, and those of the published pages below it. */
async function movesOf(mirror: Mirror, panel: Panel, plan: PlannedChange): Promise<Move[]> {
  const [link, { id }] = [plan.link!, plan.operation as { id: RecordId }];
  // An earlier write in the queue may be moving it already.
  const from = pathWith(mirror, panel, link, plan.before) ?? pathOf(link);
  const asked = pathWith(mirror, panel, link, { ...plan.before, ...plan.after });
  const name = asked?.split('/').findLast(Boolean) ?? '';
  const isFree = asked && mirror.references.recordsAt(placeOf(encodeURI(asked))!.path).every((held) => held.id === id);
  const to = isFree && CLEAN_SLUG.test(name) && encodeURI(name).length <= LONGEST_CLEAN_SLUG ? asked : undefined;
  const asFolder = (path: string): string => path.replace(/\/?$/, '/');
  const [folder, moves] = [asFolder(pathOf(link)), [{ id, from, to }] as Move[]];
  for await (const other of mirror.records.all(panel.address.panel)) {
    const path = pathOf(other.link ?? '');
    const rest = other.id !== id && path.startsWith(folder) && path.slice(folder.length);
    if (rest) moves.push({ id: other.id, from: asFolder(from) + rest, to: to && asFolder(to) + rest });
  }
  return moves;
}

function isSamePath(one: Json | undefined, other: string): boolean {
  return placeOf(asText(one))?.path === placeOf(other)?.path;
}

async function rulesIn({ records }: Mirror): Promise<Rules | undefined> {
  const panel = records.panels().find(({ schema }) => fieldFor(schema, 'redirect_from'));
  if (!panel) return undefined;
  const [from, to] = [fieldFor(panel.schema, 'redirect_from')!, fieldFor(panel.schema, 'redirect_to')!];
  const existing: SiteRecord[] = await Array.fromAsync(records.all(panel.address.panel));
  const leaving = (path?: string): SiteRecord[] =>
    existing.filter(({ values }) => path && values.enabled !== false && isSamePath(values[from], path));
  return { panel, from, to, leaving };
}

function targetOf({ connection }: Mirror, { schema }: Panel, { id, to }: Move): string {
  return to ?? `${new URL(`${connection.url}/`).pathname}${schema.pageFields!.address!.byId}${id}`;
}

/** Answers whether every old address will lead somewhere. */
async function redirect(mirror: Mirror, planner: Planner, panel: Panel, moves: Move[]): Promise<boolean> {
  const rules = await rulesIn(mirror);
  if (!rules) return false;
  const { from, to, leaving } = rules;
  try {
    for (const move of moves) {
      // A page that goes back to an earlier address would be sent round in a circle.
      for (const { id } of leaving(move.to)) await planner.remove(rules.panel.address, id);
      if (leaving(move.from).length === 0)
        await planner.insert(rules.panel.address, { [from]: move.from, [to]: targetOf(mirror, panel, move) });
    }
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

function differInAddress({ schema }: Panel, one: Fields, other: Fields): boolean {
  const { slug = '', parent = '' } = schema.pageFields?.address ?? {};
  return [slug, parent].some((name) => name in other && !sameValue(one[name], other[name]));
}

/** The panel of a change that gives a public page another address. */
async function panelOfMove(connection: Connection, planner: Planner, { plan }: Draft): Promise<Panel | undefined> {
  const { operation, link, before, after } = plan;
  if (operation.kind !== 'update' || !link || !plan.hasPage) return undefined;
  const panel = await connection.open(operation.address);
  const { published } = panel.schema.pageFields ?? {};
  const moves = differInAddress(panel, before, after);
  // The home page and a page that goes by its id stay where they are.
  if (!moves || link.includes('?') || placeOf(link)?.path === placeOf(connection.url)?.path) return undefined;
  const { record, stored = record } = await planner.view(panel, operation.id);
  return [stored, record].every(({ values }) => !published || values[published.field] === published.value)
    ? panel
    : undefined;
}

/** Warns of each page that moves, names the links to it, and redirects its old address where the site can. */
export async function planRedirects(mirrors: Mirrors, connection: Connection, planner: Planner): Promise<JsonObject> {
  let redirects = 0;
  let mirror: Mirror | undefined;
  for (const draft of planner.drafts.slice()) {
    const panel = await panelOfMove(connection, planner, draft);
    if (!panel) continue;
    const { plan } = draft;
    mirror ??= await mirrors.ask(connection.id, { signal: withinACall() }, (current) => current);
    const { references } = mirror;
    const moves = await movesOf(mirror, panel, plan);
    const start = planner.drafts.length;
    const isRedirected = await redirect(mirror, planner, panel, moves);
    // A redirect without its move would hide the page.
    for (const added of planner.drafts.slice(start)) added.needs.push(draft);
    if (isRedirected) redirects += moves.length;
    const uses = moves.flatMap(({ id }) => references.linksTo(panel.address.panel, id));
    const detail = moves.map(({ from }) => from).join(', ');
    const outcome = isRedirected
      ? `This write also redirects ${detail} to the new address.`
      : `Visitors to ${detail} will get "not found", and this login has no way to add a redirect. Tell the user.`;
    const links =
      uses.length > 0 ? ` These link to the old address, which replace_text can change: ${listed(uses)}.` : '';
    const code = isRedirected ? 'address_redirected' : 'address_lost';
    plan.cautions.unshift({ code, message: `The page moves. ${outcome}${links}`, detail });
    plan.uses = uses.length > 0 ? uses : undefined;
  }
  return { redirects_added: redirects || undefined };
}

/** The redirects of a move, for the address that a person has given it instead. */
export async function redirectsFollowing(
  mirror: Mirror,
  panel: Panel,
  [old, plan]: [PlannedChange, PlannedChange],
  redirects: Change[],
): Promise<Following> {
  if (redirects.length === 0 || !differInAddress(panel, old.after, plan.after)) return new Map();
  const rules = await rulesIn(mirror);
  const moves = differInAddress(panel, plan.before, plan.after) ? await movesOf(mirror, panel, plan) : [];
  const retargeted = ({ plan: earlier }: Change): PlannedChange | undefined => {
    const move = rules && moves.find(({ from }) => isSamePath(earlier.after[rules.from], from));
    if (!move || earlier.operation.kind !== 'insert' || rules.leaving(move.to).length > 0) return undefined;
    const fields = { ...earlier.operation.fields, [rules.to]: targetOf(mirror, panel, move) };
    const operation = { ...earlier.operation, fields };
    return keepNames(planRecordChange(mirror.connection.site, { panel: rules.panel, operation }), earlier);
  };
  return new Map(redirects.map((change) => [change, retargeted(change)]));
}
