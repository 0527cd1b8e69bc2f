import type { Adapter } from './adapter.ts';

/** Plugins register these for their own records, and WordPress then offers them for every post. */
const PLUGIN_STATUSES = /^(wc-|tribe-|acf-|flamingo-|edd_|give_|in-progress$|failed$|sent$)/;
/** What plugins note for themselves, often on every type and at every save. */
const PLUGIN_NOTES =
  /^meta\._(acf_changed$|edit_|elementor_(edit_mode|template_type|conditions)$|Event|Venue|Organizer|tribe_|monsterinsights_|exactmetrics_)/;

/** Listed last, so that it sees the fields as the other adapters have left them. */
export const bookkeeping: Adapter = {
  name: 'bookkeeping',
  joins: ({ mark }) => mark?.type !== undefined,

  describe(draft) {
    draft.fields = draft.fields.filter(({ name }) => !PLUGIN_NOTES.test(name));
    const status = draft.fields.find(({ name }) => name === 'status');
    if (status?.options) status.options = status.options.filter(({ value }) => !PLUGIN_STATUSES.test(String(value)));
  },
};
