import { asList, asText } from '../../../../../common/json.ts';
import type { Panel } from '../../../../contract/panel.ts';
import { readList } from '../../../rest/paging.ts';
import { MAX_PER_PAGE, type RestApi } from '../../../rest/rest-api.ts';
import { type Catalogue, listOf, type Shape, shapeOf } from '../../../schema/shape.ts';
import { plainText } from '../../../text.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { Adapter } from '../../adapter.ts';
import { type Language, languageOfLink, languageOfText, POLYLANG, readLanguages } from './languages.ts';

const ALWAYS_TRANSLATED = ['post', 'page', 'category', 'post_tag'];
const NEVER_TRANSLATED = /^(wp_|nav_menu|attachment$)/;
const SAMPLE_LENGTH = 2000;

/** Polylang Pro has a `field` of its own. With the free one, a record's `link` tells, unless the site hides that too. */
type Facts = { languages: Language[]; toldBy: 'field' | 'link' | 'nothing' };

const factsOf = (panel: Panel): Facts | undefined => shapeOf(panel).facts.polylang as Facts | undefined;
const kindOf = ({ mark }: Pick<Shape, 'mark'>): string => mark?.type ?? mark?.taxonomy ?? '';

async function isTranslated(api: RestApi, site: Catalogue, shape: Shape, languages: Language[]): Promise<boolean> {
  if (ALWAYS_TRANSLATED.includes(kindOf(shape))) return true;
  if (site.can('manage_options')) {
    const { post_types, taxonomies } = await api.get(`/${POLYLANG}/settings`);
    if (asList(shape.mark?.type ? post_types : taxonomies).includes(kindOf(shape))) return true;
  }
  // Only an administrator may read that setting, and a plugin can add to it unseen.
  const query = { _fields: 'link', orderby: 'id', order: 'desc' };
  const { items } = await readList(api, listOf(shape), query, { count: MAX_PER_PAGE });
  return items.some(({ link }) => languageOfLink(languages, asText(link))?.isDefault === false);
}

/** Every language has a category, whose link shows whether links are marked at all. */
async function linksTell(api: RestApi, languages: Language[]): Promise<boolean> {
  const other = languages.find(({ isDefault }) => !isDefault);
  if (!other) return true;
  const { items } = await api.page('/wp/v2/categories', { lang: other.slug, _fields: 'link' });
  return items.every(({ link }) => languageOfLink(languages, asText(link)) === other);
}

/** The field `lang`, on whatever Polylang translates. */
export const recordLanguage: Adapter = {
  name: 'polylang',
  joins: (resource, { namespaces }) =>
    namespaces.includes(POLYLANG) && resource.mark !== undefined && !NEVER_TRANSLATED.test(kindOf(resource)),

  async describe(draft, { api, site, properties }) {
    const { shape } = draft;
    const languages = await readLanguages(api);
    const isPro = 'lang' in properties;
    if (languages.length === 0 || !(isPro || (await isTranslated(api, site, shape, languages)))) return;
    const toldBy = isPro ? 'field' : (await linksTell(api, languages)) ? 'link' : 'nothing';
    shape.facts.polylang = { languages, toldBy } satisfies Facts;
    if (toldBy !== 'nothing') shape.cells = [...shape.cells, 'lang'];
    draft.fields = draft.fields.filter(({ name }) => name !== 'lang');
    draft.fields.push({
      name: 'lang',
      label: 'Language',
      type: 'select',
      role: 'choice',
      options: languages.map(({ slug, name }) => ({ value: slug, label: name })),
      hint: isPro
        ? undefined
        : 'Set when the record is made; left out, it goes by the alphabet of the text. list_rows filters it with where.',
    });
  },

  read({ values, link }, _row, panel) {
    const facts = factsOf(panel);
    const language = facts?.toldBy === 'link' && link && languageOfLink(facts.languages, link);
    if (language) values.lang = language.slug;
  },

  forecast({ operation }, { panel, record }) {
    const facts = factsOf(panel);
    if (!facts || !('fields' in operation)) return;
    const { fields } = operation;
    // Polylang gives a sub-page the language of its parent.
    if (operation.kind === 'insert' && !fields.lang && !fields.parent) {
      const texts = [fields.title, fields.name, fields.content].map((text) => plainText(text, SAMPLE_LENGTH));
      fields.lang = languageOfText(facts.languages, texts.join(' '))!.slug;
    }
    if (record && 'lang' in fields && fields.lang !== record.values.lang && facts.toldBy !== 'field')
      throw invalidValue(
        'lang',
        "can be set only on a new record. The free Polylang changes it only in WordPress's admin",
      );
  },
};
