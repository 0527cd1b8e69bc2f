import { asText } from '../../../../common/json.ts';
import { Problem } from '../../../../common/problem.ts';
import type { Caution, RecordRequest } from '../../../contract/operation.ts';
import { shapeOf } from '../../schema/shape.ts';
import type { Adapter } from '../adapter.ts';

/** By REST namespace. These keep a page in fields that the REST API does not show, and leave `content` unused. */
const BUILDERS: Record<string, string> = {
  'fl-controls/v1': 'Beaver Builder',
  'bricks/v1': 'Bricks',
  'breakdance/v1': 'Breakdance',
  'tcb/v1': 'Thrive Architect',
};
/** What a builder leaves in the copy that it keeps in `content`. */
const BUILDER_MARKS: [string, string][] = [
  ['<!-- wp:fl-builder/layout', 'Beaver Builder'],
  ['brz-root__container', 'Brizy'],
  ['class="panel-layout"', 'SiteOrigin Page Builder'],
];
const OTHERS: Record<string, [plugin: string, what: string]> = {
  'aioseo/v1': ['All in One SEO', 'its SEO texts'],
  'gf/v2': ['Gravity Forms', 'its forms'],
  'wpforms/v1': ['WPForms', 'its forms'],
  sliderrevolution: ['Slider Revolution', 'its slides'],
  'wpml/v1': ['WPML', 'records in other languages, and its translated strings'],
};

export function outOfReach(plugin: string, what: string): Problem {
  const message = `${plugin} keeps ${what} where Paneldesk can neither search nor change them. Edit them in WordPress's admin.`;
  return new Problem('plugin_out_of_reach', message, { plugin });
}

export function needsAdmin(plugin: string, what: string): Problem {
  const message = `${plugin} does not let this user search or change ${what}. Connect as an administrator for that.`;
  return new Problem('plugin_needs_admin', message, { plugin });
}

function builderCaution({ panel, operation, record }: RecordRequest): Caution | undefined {
  if (operation.kind !== 'update' || !('content' in operation.fields) || !(Number(record?.id) > 0)) return undefined;
  const { facts, mark } = shapeOf(panel);
  const content = asText(record?.values.content);
  // Where the text does not tell, a builder most likely has the pages, and whatever has no text.
  const isLikely = mark?.type === 'page' || content.trim() === '';
  const detail =
    BUILDER_MARKS.find(([sign]) => content.includes(sign))?.[1] ?? (isLikely && asText(facts.builder?.name));
  if (!detail) return undefined;
  const message = `Visitors may not see this change: ${detail} keeps the pages that it builds out of Paneldesk's reach. Look at the page, and edit it in ${detail} if need be.`;
  return { code: 'may_not_show', message, detail };
}

/** Plugins that are known to hold content, and to let nobody at it from outside. */
export const closedPlugins: Adapter = {
  name: 'closed_plugins',
  joins: ({ adapter }, _site, properties) => adapter === 'post' && 'content' in properties,

  describe({ shape }, { site }) {
    const name = Object.entries(BUILDERS).find(([namespace]) => site.namespaces.includes(namespace))?.[1];
    if (name) shape.facts.builder = { name };
  },

  unreachable: ({ namespaces }) => [
    ...Object.entries(BUILDERS).flatMap(([namespace, name]) =>
      namespaces.includes(namespace) ? outOfReach(name, 'the pages that it builds') : [],
    ),
    ...Object.entries(OTHERS).flatMap(([namespace, words]) =>
      namespaces.includes(namespace) ? outOfReach(...words) : [],
    ),
  ],

  forecast(draft, request) {
    const caution = builderCaution(request);
    if (caution) draft.cautions.push(caution);
  },

  followUp: async (_api, request) => builderCaution(request)?.message,
};
