import type { CaptionRecords, MediaCaption, MediaItem } from '../../contract/media-store.ts';
import type { Panel, RecordId } from '../../contract/panel.ts';
import { forecast } from '../writing/forecast.ts';
import type { Gateway } from '../gateway.ts';
import { CAPTION_PARTS, MEDIA_PANELS } from '../guesses.ts';
import type { KnownPanels } from '../schema/known-panels.ts';
import { Memo } from '../memo.ts';
import { ifOffered } from '../outcomes.ts';
import { readRecords } from '../records/records.ts';
import { findRows, newestFirst } from '../records/rows.ts';
import { undescribed } from '../schema/schema.ts';
import { send } from '../writing/send.ts';
import { captionRecordsOf } from './caption-records.ts';
import { toMediaItem } from './storage.ts';

/** The panel over the site's files, where it has one. `import_media` takes no caption, so captions go through it. */
export class MediaPanel {
  readonly #gateway: Gateway;
  readonly #panels: KnownPanels;
  readonly #found = new Memo<Panel | undefined>();

  constructor(gateway: Gateway, panels: KnownPanels) {
    this.#gateway = gateway;
    this.#panels = panels;
  }

  /** Undescribed, so finding it makes no record. */
  find(): Promise<Panel | undefined> {
    return this.#found.get('listed', async () => {
      const name = (await this.#panels.names()).find((each) => MEDIA_PANELS.includes(each));
      const panel = name === undefined ? undefined : undescribed(name);
      return panel && (await ifOffered(this.#gateway.listRows(panel, newestFirst()))) && panel;
    });
  }

  /** As its table shows them. Undefined where there is no such panel. */
  async read(ids: RecordId[]): Promise<MediaItem[] | undefined> {
    const panel = await this.find();
    return panel && (await findRows(this.#gateway, panel, ids)).map(({ id, cells }) => toMediaItem({ ...cells, id }));
  }

  async captionRecords(): Promise<CaptionRecords | undefined> {
    const panel = await this.#described();
    return panel && captionRecordsOf(panel);
  }

  /** Answers the parts that were stored. `mark` is in the file's name, and proves that the panel's record is this file. */
  async caption(id: RecordId, mark: string, caption: MediaCaption): Promise<MediaCaption> {
    const parts = CAPTION_PARTS.filter((part) => caption[part]?.length);
    const panel = parts.length > 0 ? await this.#described() : undefined;
    if (!panel) return {};
    const [record] = await readRecords(this.#gateway, panel, [id]);
    const captions = captionRecordsOf(panel);
    const held = (record && captions.read(record, { name: mark })) ?? {};
    const stored = Object.fromEntries(parts.filter((part) => part in held).map((part) => [part, caption[part]]));
    if (!record || Object.keys(stored).length === 0) return {};

    const fields = captions.write(stored, record);
    const update = { kind: 'update', address: panel.address, id, fields } as const;
    const { operation, cautions } = forecast({ panel, operation: update, record }, this.#gateway.keepsUnsentFields);
    if (cautions.length > 0) return {};
    const outcome = await send(this.#gateway, this.#panels, { panel, operation, record }, undefined);
    if ('problem' in outcome) throw outcome.problem;
    return outcome.state === 'done' ? stored : {};
  }

  #described(): Promise<Panel | undefined> {
    return this.#found.get('described', async () => {
      const address = (await this.find())?.address;
      return address && { address, schema: await this.#panels.describe(address, true) };
    });
  }
}
