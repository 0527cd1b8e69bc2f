import { hash } from 'node:crypto';
import { isCrash, isRefusal, type Problem } from '../../common/problem.ts';
import type { Panel, PanelSchema, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { Site } from '../../sites/contract/site.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Files } from '../files/files.ts';
import type { Records } from '../records/records.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { FILES, type Sources } from '../store/sources.ts';
import { SourceSync } from './source-sync.ts';

/** `panels` left out means all of them. The files are left out unless they are asked for. */
export type Scope = { panels?: string[]; files?: boolean };

export const EVERYTHING: Scope = { files: true };

export interface SyncParts {
  connection: Connection;
  file: MirrorFile;
  sources: Sources;
  records: Records;
  files: Files;
  onRecords: (panel: string, ids: RecordId[]) => void;
  onFiles: () => void;
}

const fieldDigests = new WeakMap<PanelSchema, string>();

/** Differs when records have to be read again. A choice that was added to a list is no reason. */
function fieldDigest({ schema }: Panel): string {
  if (!fieldDigests.has(schema)) {
    const fields = [...fieldsOf(schema).values()].map(({ name, type, role, references }) => [
      name,
      type,
      role,
      references,
    ]);
    fieldDigests.set(schema, hash('sha1', JSON.stringify([schema.collection, fields])));
  }
  return fieldDigests.get(schema)!;
}

/** The syncs of one site, which follow its list of panels and their fields. */
export class SiteSync {
  readonly #parts: SyncParts;
  readonly #panels = new Map<string, SourceSync<SiteRecord>>();
  #files: SourceSync | undefined;

  constructor(parts: SyncParts) {
    this.#parts = parts;
  }

  /** As far as they are known without asking the site. */
  known({ panels, files }: Scope): SourceSync[] {
    const { sources, connection } = this.#parts;
    const names = panels?.filter((name) => sources.find(name)) ?? sources.panels().map(({ name }) => name);
    const ofFiles = files && connection.capabilities?.media ? [this.files] : [];
    return [...[...new Set(names)].map((name) => this.#ofPanel(name) as SourceSync), ...ofFiles];
  }

  /** With the panels that the site has now. It answers from the cached schemas, unless `anew`. */
  async learn(scope: Scope, anew = false): Promise<SourceSync[]> {
    const { connection, sources } = this.#parts;
    const all = (await connection.panels(anew)).map(({ name }) => name);
    // So that an answer for the whole site knows of those that were never read.
    for (const name of all) sources.named(name);
    const names = scope.panels ?? all;
    if (anew) for (const name of names) await this.#describe(name, true);
    else await Promise.all(names.map((name) => this.#describe(name, false)));
    for (const source of sources.panels().filter(({ name }) => !all.includes(name))) {
      await this.#ofPanel(source.name).dropAll();
      this.#panels.delete(source.name);
      sources.remove(source);
    }
    return this.known({ ...scope, panels: names }).filter(({ source }) => source.name === FILES || source.state.panel);
  }

  /** The sync that records read by this schema belong to, if any. */
  following(panel: Panel): SourceSync<SiteRecord> | undefined {
    const { panel: name, ...more } = panel.address;
    if (!panel.schema.table || Object.values(more).some((part) => part !== undefined)) return undefined;
    const held = this.#parts.sources.named(name, { panel }).state.panel;
    return held && fieldDigest(held) === fieldDigest(panel) ? this.#ofPanel(name) : undefined;
  }

  get files(): SourceSync {
    const { file, sources, files, onFiles } = this.#parts;
    return (this.#files ??= new SourceSync(file, sources, sources.named(FILES), files.entries, {
      ask: (question) => this.#ask((site) => question(site.media.feed)),
      read: (ids) => this.#ask((site) => site.media.read(ids)),
      relearn: async () => undefined,
      stored: async () => onFiles(),
    }) as SourceSync);
  }

  /** A crash is held against a panel or a record only while the rest of the site works. */
  async #tellingOutages<Result>(asking: Promise<Result>): Promise<Result> {
    try {
      return await asking;
    } catch (error) {
      if (isRefusal(error) && isCrash(error)) await this.#parts.connection.requireUp();
      throw error;
    }
  }

  #ask<Result>(read: (site: Site) => Promise<Result>): Promise<Result> {
    return this.#tellingOutages(this.#parts.connection.use(read));
  }

  async #describe(name: string, refresh: boolean): Promise<void> {
    const { connection, sources } = this.#parts;
    const opened = await this.#tellingOutages(connection.open({ panel: name }, { refresh })).catch((error: unknown) => {
      if (isRefusal(error)) return error as Problem;
      throw error;
    });
    const source = sources.named(name);
    const held = source.state.panel;
    if (!('schema' in opened)) return held ? undefined : sources.update(source, { problem: opened.toJSON() });
    if (opened.schema === held?.schema) return;
    if (!opened.schema.table) {
      await this.#ofPanel(name).dropAll();
      const problem = { code: 'no_table', error: opened.schema.tableError ?? 'it has no table' } as const;
      return sources.update(source, { panel: undefined, passedAt: undefined, problem });
    }
    sources.update(source, { panel: opened });
    if (held && fieldDigest(held) !== fieldDigest(opened)) this.#ofPanel(name).restart(false);
  }

  #ofPanel(name: string): SourceSync<SiteRecord> {
    const known = this.#panels.get(name);
    if (known) return known;
    const { file, sources, records, onRecords } = this.#parts;
    const source = sources.named(name);
    const sync = new SourceSync(file, sources, source, records.entriesOf(source), {
      ask: (question) => this.#ask((site) => question(site.feed(source.state.panel!))),
      read: (ids) => this.#ask((site) => site.readRecords(source.state.panel!, ids)),
      relearn: () => this.#describe(name, true),
      async stored(ids) {
        onRecords(name, ids);
        await records.index.update();
      },
    });
    this.#panels.set(name, sync);
    return sync;
  }
}
