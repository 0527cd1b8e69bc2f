import { asObject, asText, type JsonObject, parseJson, textsIn } from '../../../../../common/json.ts';
import { Problem } from '../../../../../common/problem.ts';
import { readLayout } from '../../../../../text/layouts/elements.ts';
import type { Caution, RecordRequest } from '../../../../contract/operation.ts';
import type { Field } from '../../../../contract/panel.ts';
import { errorCode } from '../../../rest/rest-api.ts';
import { type Catalogue, shapeOf } from '../../../schema/shape.ts';
import { removedMarkup } from '../../../writing/html-filter.ts';
import type { Adapter } from '../../adapter.ts';
import { fieldsWritten } from '../../statuses.ts';
import { outOfReach } from '../unreachable.ts';
import { clearCache, NAMESPACE } from './cache.ts';

const NAME = 'Elementor';
const LAYOUT = 'meta._elementor_data';
const PAGE_SETTINGS = 'meta._elementor_page_settings';
const TRAITS: Record<string, Partial<Field>> = {
  [LAYOUT]: {
    label: 'Layout',
    hint: 'A page that Elementor builds. get_record gives its outline, and tells how to edit it.',
  },
  [PAGE_SETTINGS]: { label: 'Page settings', hint: undefined },
};
const STALE_PAGE =
  "Visitors may see the old page for up to a day, since only an administrator can clear Elementor's cache. To show it now, open the page in Elementor and save it, or have an administrator use Elementor, Tools, Clear Files & Data.";

const showsLayouts = (properties: JsonObject): boolean =>
  '_elementor_data' in asObject(asObject(properties.meta).properties);
const hasElementor = ({ namespaces }: Catalogue): boolean => namespaces.includes(NAMESPACE);

/** Elementor notices only a save in its own editor. */
function outdatesCache(request: RecordRequest): boolean {
  return (
    request.operation.kind === 'update' &&
    [LAYOUT, PAGE_SETTINGS].some((name) => name in fieldsWritten(request.operation))
  );
}

function refuseUnseen(request: RecordRequest): void {
  const { record, origin } = request;
  const fields = fieldsWritten(request.operation);
  const changes = (name: string): boolean => name in fields && fields[name] !== record?.values[name];
  const { isBuilt, isKit } = record?.driverNotes ?? {};
  const refusal = (reason: string): Problem => new Problem('not_shown', `Nothing was saved: ${reason}`);
  if (isKit && PAGE_SETTINGS in fields)
    throw refusal(
      "these are Elementor's site settings. The site's title and tagline are in the panel settings; change the rest in Elementor.",
    );
  if (!origin || changes('content') === changes(LAYOUT)) return;
  // Its own insert may still be queued.
  const isElementors = isBuilt ?? (asText(record?.values[LAYOUT]) !== '' || undefined);
  if (isElementors && changes('content') && asText(record?.values[LAYOUT]) !== '')
    throw refusal(
      `Elementor builds this page, and content is a copy that visitors never see. Change ${LAYOUT}: get_record gives its outline.`,
    );
  if (isElementors === false && changes(LAYOUT))
    throw refusal(
      'this record is not built with Elementor, so visitors would not see its layout. Change content, or switch it to Elementor in WordPress.',
    );
}

/** For a login whose HTML is filtered, Elementor filters every text of the layout at each save of it. */
function lossCautions(layout: string): Caution[] {
  const lost = textsIn(parseJson(layout)).flatMap((text) => (text.includes('<') ? removedMarkup(text, 'post') : []));
  if (lost.length === 0) return [];
  const detail = [...new Set(lost)].join(', ');
  const message = `When this user saves, Elementor may remove HTML that WordPress does not allow (${detail}) from the layout. Undo cannot bring it back.`;
  return [{ code: 'fields_at_risk', message, fields: [LAYOUT], detail }];
}

export const elementor: Adapter = {
  name: 'elementor',
  joins: ({ adapter, mark }, site, properties) =>
    hasElementor(site) && adapter === 'post' && (showsLayouts(properties) || mark?.type === 'page'),

  describe({ fields, shape }, { site, properties }) {
    for (const field of fields) Object.assign(field, TRAITS[field.name]);
    shape.facts.elementor = { clearsCache: site.can('manage_options'), filtersHtml: site.user.filtersHtml };
    // Earlier versions keep the layout out of the REST API.
    if (!showsLayouts(properties)) shape.facts.builder = { name: NAME };
  },

  async unreachable(site, api) {
    if (!hasElementor(site)) return [];
    const { schema } = await api.get('/wp/v2/pages', { _method: 'OPTIONS' });
    if (!showsLayouts(asObject(asObject(schema).properties)))
      return [outOfReach(`This version of ${NAME}`, 'the pages that it builds')];
    if (site.can('manage_options')) return [];
    const message =
      'Elementor opens its saved templates and its cache only to an administrator. For this user, templates are not searched, and visitors may see an edited page as it was for up to a day.';
    return [new Problem('plugin_cache_closed', message, { plugin: NAME })];
  },

  read(record, row) {
    const { _elementor_edit_mode: mode, _elementor_template_type: type } = asObject(row.meta);
    if (mode !== undefined)
      record.driverNotes = { ...record.driverNotes, isBuilt: mode === 'builder', isKit: type === 'kit' };
    // Elementor copies the site's title and tagline into its kit by itself, so a second write would clash with that.
    if (type === 'kit') delete record.values[PAGE_SETTINGS];
  },

  forecast(draft, request) {
    const { panel, record } = request;
    const { clearsCache, filtersHtml } = asObject(shapeOf(panel).facts.elementor);
    const layout = asText(fieldsWritten(request.operation)[LAYOUT]);
    if (layout !== '' && !readLayout(layout) && (request.origin || !request.record)) {
      const message =
        'Nothing was saved: Elementor could not read this layout, and would show an empty page. It must be a JSON list of elements, each with id and elType.';
      throw new Problem('invalid_layout', message);
    }
    refuseUnseen(request);
    if (filtersHtml) draft.cautions.push(...lossCautions(layout));
    if (outdatesCache(request) && !clearsCache && record?.values.status === 'publish')
      draft.cautions.push({ code: 'shows_late', message: STALE_PAGE, detail: NAME });
  },

  write([{ body }], request) {
    if (request.operation.kind !== 'insert' || !fieldsWritten(request.operation)[LAYOUT]) return;
    body.meta = { ...asObject(body.meta), _elementor_edit_mode: 'builder' };
  },

  async followUp(api, request) {
    const { panel, record } = request;
    if (!outdatesCache(request)) return undefined;
    const isPublic = [record?.values.status, fieldsWritten(request.operation).status].includes('publish');
    const isCleared = shapeOf(panel).facts.elementor?.clearsCache && (await clearCache(api).catch(() => false));
    if (!isCleared) return isPublic ? STALE_PAGE : undefined;
    if ((fieldsWritten(request.operation).status ?? record?.values.status) !== 'publish') return undefined;
    // A page cache may have stored the old page again since the save, and hears only of another.
    const answer = await api.writeJson(`${shapeOf(panel).route}/${record!.id}`, { _fields: 'id' }, {});
    return errorCode(answer) && "A page cache may still hold the old page. Clear it in WordPress's admin.";
  },
};
