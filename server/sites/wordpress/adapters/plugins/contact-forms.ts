import { asObject, asText, type JsonObject } from '../../../../common/json.ts';
import type { Field } from '../../../contract/panel.ts';
import { hasSiteCode, type RestApi } from '../../rest/rest-api.ts';
import { worded } from '../../schema/labels.ts';
import { pathOf } from '../../schema/shape.ts';
import { invalidValue } from '../../writing/spelling.ts';
import type { PanelAdapter } from '../adapter.ts';
import { fieldsWritten } from '../statuses.ts';
import { pageOf } from './own-routes.ts';
import { needsAdmin } from './unreachable.ts';

const NAMESPACE = 'contact-form-7/v1';
/** The plugin empties whatever a save leaves out of one of these. */
const SAVED_WHOLE = ['mail', 'mail_2', 'messages'];
const MAIL_TAGS = 'Keep the tags in square brackets.';

function mailFields(group: string, title: string): Field[] {
  const part = (key: string, label: string, role: Field['role']): Field => ({
    name: `${group}.${key}`,
    label: `${title}: ${label}`,
    type: 'text',
    role,
  });
  return [
    part('recipient', 'to', 'address'),
    part('sender', 'from', 'address'),
    part('subject', 'subject', 'prose'),
    { ...part('body', 'text', 'prose'), hint: MAIL_TAGS },
    part('additional_headers', 'more headers', 'address'),
  ];
}

async function readForm(api: RestApi, route: string, id: string): Promise<JsonObject | undefined> {
  try {
    const { properties, ...form } = await api.get(`${route}/${id}`);
    return { ...form, ...asObject(properties), form: asObject(asObject(properties).form).content };
  } catch (error) {
    if (hasSiteCode(error, 'wpcf7_not_found')) return undefined;
    throw error;
  }
}

/** The texts of Contact Form 7's forms. A page names a form by a hash that no new form would have, so none is made or deleted. */
export const contactForms: PanelAdapter = {
  name: 'contact_form',
  panels: ({ namespaces, can }) =>
    namespaces.includes(NAMESPACE) && can('publish_pages')
      ? [{ name: 'contact-forms', title: 'Contact forms', route: `/${NAMESPACE}/contact-forms`, ownOnly: false }]
      : [],
  unreachable: ({ namespaces, can }) =>
    namespaces.includes(NAMESPACE) && !can('publish_pages') ? [needsAdmin('Contact Form 7', 'forms')] : [],
  cells: ['title'],
  titleField: 'title',

  async describe(draft, { api, site }) {
    const { shape } = draft;
    const [first] = (await api.page(shape.route, {})).items;
    const messages = asObject(first && (await readForm(api, shape.route, asText(first.id)))?.messages);
    draft.fields = [
      { name: 'title', label: 'Title', type: 'text', role: 'prose', required: true },
      { name: 'form', label: 'Form', type: 'text', role: 'document', hint: MAIL_TAGS },
      ...mailFields('mail', 'Mail'),
      { name: 'mail_2.active', label: 'Second mail is sent', type: 'boolean', role: 'choice' },
      ...mailFields('mail_2', 'Second mail'),
      ...Object.keys(messages).map((key): Field => ({
        name: `messages.${key}`,
        label: `Message: ${worded(key).toLowerCase()}`,
        type: 'text',
        role: 'prose',
      })),
    ];
    draft.canDelete = false;
    shape.readFields = ['id', 'title', 'form', ...SAVED_WHOLE];
    shape.filtered = site.user.filtersHtml ? { form: 'post' } : {};
  },

  reader: {
    async page(api, route, { _fields }) {
      const { items: listed } = await api.page(route, {});
      const needsMore = String(_fields).split(',').includes('form');
      if (!needsMore) return pageOf(api, listed);
      return pageOf(api, await Promise.all(listed.map(({ id }) => readForm(api, route, asText(id)))));
    },
    one: readForm,
  },

  read(record, row) {
    record.driverNotes = Object.fromEntries(SAVED_WHOLE.map((group) => [group, row[group]]));
  },

  forecast({ operation }) {
    if (operation.kind === 'insert')
      throw invalidValue('id', "is needed: a new form is made in WordPress's admin, and can then be edited here");
  },

  write([call], { operation, record }) {
    const named = new Set(Object.keys(fieldsWritten(operation)).map((name) => pathOf(name)[0]));
    for (const group of SAVED_WHOLE.filter((name) => named.has(name)))
      call.body[group] = { ...asObject(record?.driverNotes?.[group]), ...asObject(call.body[group]) };
    // Without this context the plugin answers with the new texts, and stores nothing.
    call.body.context = 'save';
    call.query = {};
    call.idIn = (answer) => asObject(answer).id;
  },
};
