import { Problem } from '../../../common/problem.ts';
import type { PanelAdapter } from './adapter.ts';
import { typeResources } from './resources.ts';

/** The words of files. The files themselves are the media store's. */
export const media: PanelAdapter = {
  name: 'media',
  panels: (site) => typeResources(site, /^attachment$/, 'type'),
  cells: ['title', 'mime_type', 'date'],
  titleField: 'title',
  statuses: { listed: 'inherit,private', readable: 'inherit,private' },
  omitted: ['status', 'template', 'ping_status'],
  shownOnly: ['mime_type', 'source_url'],
  traits: {
    alt_text: { label: 'Alternative text', role: 'prose', purpose: 'alt_text' },
    source_url: { label: 'File address' },
    mime_type: { label: 'File type', role: 'identifier' },
  },

  describe(draft) {
    draft.canDelete = false;
    draft.note = 'Add files with import_media, and remove them with delete_media.';
  },

  list(query) {
    query.orderby ??= 'date';
  },

  forecast({ operation }) {
    if (operation.kind === 'insert') throw new Problem('use_media_tools', 'Add a file with import_media.');
    if (operation.kind === 'delete') throw new Problem('use_media_tools', 'Remove a file with delete_media.');
    // A file that belongs to no post reads as null, and is written as 0.
    if (operation.kind === 'update' && operation.fields.post === 0) operation.fields.post = null;
  },

  write([{ body }]) {
    if (body.post === null) body.post = 0;
  },
};
