import { Problem } from '../../../../common/problem.ts';
import type { PanelAddress } from '../../../contract/panel.ts';
import { isNumericId } from '../../rest/by-id.ts';
import { type Resource, shapeOf } from '../../schema/shape.ts';
import type { PanelAdapter } from '../adapter.ts';
import { readUnrendered } from '../resources.ts';

const PAGE = 'revisions';
const RESTORED = ['title', 'content', 'excerpt'];

export const REVISIONS_NOTE =
  'For a record\'s earlier texts, give list_rows and get_record page: "revisions" and params: {id: its id}. form_action "Restore", with form_page: "revisions" and those params, puts one back.';

/** The sub-page of a panel that lists one record's revisions. Undefined for an address that asks for no such thing. */
export function revisionsAt(resource: Resource, { page, formPage, params }: PanelAddress): Resource | undefined {
  if (!resource.hasRevisions || (page ?? formPage) !== PAGE || (formPage ?? page) !== PAGE) return undefined;
  const { id = '', ...others } = params ?? {};
  if (!isNumericId(id) || Object.keys(others).length > 0) {
    const fault = 'must be {id: the id of the record whose revisions are meant}';
    throw new Problem('invalid_input', `params ${fault}.`, { faults: [`params: ${fault}`] });
  }
  const route = `${resource.route}/${id}/${PAGE}`;
  return { name: `${resource.name}/${id}/${PAGE}`, title: 'Revision', adapter: revisions.name, route, ownOnly: false };
}

/** In no list of panels, so that old texts are neither mirrored nor searched. */
export const revisions: PanelAdapter = {
  name: 'revision',
  panels: () => [],
  cells: ['date', 'author', 'title', 'content'],
  titleField: 'title',
  shownOnly: [...RESTORED, 'date', 'author'],

  describe(draft) {
    draft.canDelete = false;
    readUnrendered(draft.shape);
  },

  list(query) {
    query.orderby ??= 'id';
  },

  read(record, _row, panel) {
    const [name = '', id] = shapeOf(panel).name.split(/\/(\d+)\/revisions$/);
    record.actions = ['Restore'];
    record.versionOf = { panel: name, id: Number(id), fields: RESTORED };
  },

  forecast() {
    throw new Problem(
      'not_permitted',
      'A revision cannot be changed. form_action "Restore" puts its texts back into the record.',
    );
  },
};
