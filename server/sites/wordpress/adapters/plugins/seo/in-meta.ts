import { asObject } from '../../../../../common/json.ts';
import type { Panel } from '../../../../contract/panel.ts';
import { shapeOf } from '../../../schema/shape.ts';
import type { Adapter } from '../../adapter.ts';
import { addSeoFields, areInMeta, forecastSeo, PARTS, type SeoKeys, seoPluginOf, takeSeoValues } from './fields.ts';

const keysOf = (panel: Panel): SeoKeys => shapeOf(panel).facts.seo?.keys as SeoKeys;

/** Where the plugin, as Yoast does for posts, or the site's own code shows the values as custom fields. */
export const seoInMeta: Adapter = {
  name: 'seo_in_meta',
  joins(_resource, site, properties) {
    const plugin = seoPluginOf(site);
    return plugin !== undefined && areInMeta(plugin, properties);
  },

  describe(draft, { site }) {
    const shown = new Set(draft.fields.map(({ name }) => name));
    const lacking = addSeoFields(draft, site).filter(({ aliases }) => !shown.has(aliases![0]!));
    draft.fields = draft.fields.filter((field) => !lacking.includes(field));
  },

  read({ values }, row, panel) {
    for (const part of PARTS) {
      const value = asObject(row.meta)[keysOf(panel)[part]];
      if (typeof value === 'string') values[`seo.${part}`] = value;
    }
  },

  forecast: forecastSeo,

  write([call], { panel }) {
    const values = takeSeoValues(call, keysOf(panel));
    if (values) call.body.meta = { ...asObject(call.body.meta), ...values };
  },
};
