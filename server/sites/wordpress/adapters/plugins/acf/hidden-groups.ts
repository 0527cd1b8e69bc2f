import { asText, type JsonObject } from '../../../../../common/json.ts';
import { Problem, unlessRefused } from '../../../../../common/problem.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import type { Catalogue } from '../../../schema/shape.ts';

const LIST_GROUPS = '/wp-abilities/v1/abilities/scf/list-field-groups/run';
const HOW = 'open it under ACF (or SCF), Field Groups, and switch on "Show in REST API" in its Group Settings';

/** Only Secure Custom Fields lists its groups, and only to an administrator. */
async function readGroups(site: Catalogue, api: RestApi): Promise<JsonObject[] | undefined> {
  if (!site.can('manage_options') || !site.types.some((type) => 'scf_field_groups' in type)) return undefined;
  return (await api.page(LIST_GROUPS, { input: '' }).catch(unlessRefused))?.items;
}

export async function hiddenGroups(site: Catalogue, api: RestApi): Promise<Problem[]> {
  if (!site.hasAcf) return [];
  const groups = await readGroups(site, api);
  if (!groups) {
    const message = `ACF may have field groups that are hidden from Paneldesk. To search and change a group's fields, ${HOW}.`;
    return [new Problem('acf_may_hide', message)];
  }
  const hidden = groups.filter(({ active, show_in_rest }) => active && !show_in_rest);
  const titles = hidden.map(({ title }) => asText(title)).join(', ');
  const message = `ACF hides these field groups from Paneldesk: ${titles}. To search and change a group's fields, ${HOW}.`;
  return hidden.length > 0 ? [new Problem('acf_hides', message, { titles })] : [];
}
