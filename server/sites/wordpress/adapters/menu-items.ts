import { asText } from '../../../common/json.ts';
import { readList } from '../rest/paging.ts';
import { choiceOf } from '../schema/labels.ts';
import { listOf, shapeOf } from '../schema/shape.ts';
import type { PanelAdapter } from './adapter.ts';
import { subItemsOf } from './dependants.ts';
import { typeResources } from './resources.ts';
import { publishingCautions } from './statuses.ts';

export const menuItems: PanelAdapter = {
  name: 'menu_item',
  panels: (site) => typeResources(site, /^nav_menu_item$/),
  cells: ['title', 'url', 'menus', 'parent', 'menu_order'],
  titleField: 'title',
  statuses: { listed: 'any', readable: 'any' },
  traits: {
    status: choiceOf(['publish', 'draft']),
    type: { label: 'Leads to' },
    url: { label: 'Address', siteManaged: true },
    object: { label: 'Kind of target', role: 'identifier', siteManaged: true },
    object_id: {
      label: 'Target',
      type: 'reference',
      siteManaged: true,
      hint: 'For a page, its id, with type "post_type" and object "page". A plain link needs only url.',
    },
    menu_order: { hint: 'Its place in the menu. Left out, a new item goes last.' },
    attr_title: { label: 'Tooltip', role: 'prose' },
    classes: { label: 'CSS classes', role: 'identifier' },
    xfn: { label: 'Link relationship', role: 'identifier' },
    target: { label: 'Opens in' },
  },

  describe({ fields }, { site }) {
    const panels = site.resources.flatMap(({ name, mark }) => Object.values(mark ?? {}).map((kind) => [kind, name]));
    const target = fields.find(({ name }) => name === 'object_id');
    if (target)
      target.referencesByKind = { field: 'object', panels: Object.fromEntries(panels) as Record<string, string> };
  },

  list(query) {
    // Every menu counts its places from 1, and pages are not stable among equals.
    if (!query.menus) query.orderby ??= 'id';
  },

  read({ values }) {
    // A plain link has no target; WordPress fills in the item's own id.
    if (values.type === 'custom' && 'object_id' in values) values.object_id = 0;
  },

  forecast(draft, { record }) {
    draft.cautions.push(...publishingCautions(draft, record, 'publish'));
  },

  dependantsOf: (id, shape, survey) => subItemsOf([id], shape, survey),

  write([call], { panel, operation }) {
    const { menus, menu_order } = call.body;
    if (operation.kind !== 'insert' || !menus || menu_order !== undefined) return;
    // WordPress itself would put it first.
    call.inTurn = true;
    call.lateBody = async (api) => {
      const query = { menus: asText(menus), status: 'any', context: 'edit', _fields: 'menu_order' };
      const { items } = await readList(api, listOf(shapeOf(panel)), query);
      return { menu_order: Math.max(0, ...items.map((item) => Number(item.menu_order))) + 1 };
    };
  },
};
