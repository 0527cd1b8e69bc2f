import { asText } from '../../../common/json.ts';
import type { CaptionRecords, MediaCaption } from '../../contract/media-store.ts';
import type { Panel } from '../../contract/panel.ts';
import { writableNames } from '../../contract/values.ts';
import { CAPTION_PARTS, COLUMNS } from '../guesses.ts';
import { toMediaItem } from './storage.ts';

/** The panel is only a guess, so a record counts as a file's own where it bears the file's name. */
export function captionRecordsOf({ address, schema }: Panel): CaptionRecords {
  const names = writableNames(schema);
  const fields = CAPTION_PARTS.flatMap((part) => {
    const name = COLUMNS.file[part].find((each) => names.includes(each));
    return name ? [[part, name] as const] : [];
  });
  return {
    address,
    read({ id, cells, values }, { name }) {
      const all = { ...cells, ...values };
      const stem = name.replace(/\.\w+$/, '');
      if (!Object.values(all).some((value) => asText(value).includes(stem))) return undefined;
      const item = toMediaItem({ ...all, id });
      return Object.fromEntries(
        fields.map(([part]) => [part, item[part] ?? (part === 'tags' ? [] : '')]),
      ) as MediaCaption;
    },
    write: (caption) =>
      Object.fromEntries(
        fields.flatMap(([part, name]) => (part in caption ? [[name, [caption[part]].flat().join(', ')]] : [])),
      ),
  };
}
