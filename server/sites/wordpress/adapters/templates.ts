import { Problem } from '../../../common/problem.ts';
import type { PanelAdapter } from './adapter.ts';
import { typeResources } from './resources.ts';

export const templates: PanelAdapter = {
  name: 'template',
  panels: (site) => typeResources(site, /^wp_template(_part)?$/),
  cells: ['title', 'area', 'source'],
  titleField: 'title',
  omitted: ['theme', 'type', 'status', 'author'],
  shownOnly: ['source', 'has_theme_file'],
  traits: { area: { role: 'identifier' }, source: { role: 'identifier' } },

  forecast({ operation }, { record }) {
    if (operation.kind === 'delete' && record?.values.has_theme_file === true)
      throw new Problem('part_of_theme', 'This template belongs to the theme, so it can be edited but not deleted.');
  },
};
