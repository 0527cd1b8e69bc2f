import { readFileSync } from 'node:fs';
import type { Change } from '../../writes/model/change.ts';
import { draw } from '../drawing/draw.ts';
import { type Belongings, seal } from '../drawing/seal.ts';
import type { PageServices } from '../parts.ts';
import { STAGED } from '../pictures.ts';
import { isPublished, kindsIn } from '../record-page.ts';
import type { CopyStore } from './copy-store.ts';
import { type Copy, subjectOf } from './copy.ts';

/** Why one side has no page: the record is not made yet, visitors cannot open it, or the change could not be placed. */
export type Absence = 'new' | 'not_public' | 'unplaced';

export interface DrawnPage {
  state: 'drawn';
  /** Whole documents. Each `paneldesk-file:N` in them stands for that entry of `files`, which the two share. */
  before: { html: string } | { absent: Absence };
  after: { html: string } | { absent: Absence };
  files: string[];
  savedAt: number;
  lender?: string;
  /** Visitors will not see it yet, whatever is drawn. */
  staysHidden: boolean;
  /** The changed fields that the page does not show in full. */
  unplaced: string[];
  undrawn: string[];
  /** Kinds of block or widget that no fetched page has, so that the theme's own styles for them are not known. */
  unstyled: string[];
  /** How many pictures, fonts and style sheets the copy lacks. */
  lacking: number;
}

function dataAddress(content: Buffer, type: string): string {
  return `data:${/^[\w.+-]+\/[\w.+-]+$/.test(type) ? type : 'application/octet-stream'};base64,${content.toString('base64')}`;
}

/** `isOutdated` where it needs files that nobody has asked for, as after a correction, or that have been lost. */
export function drawFromCopy(
  services: PageServices,
  store: CopyStore,
  change: Change,
  copy: Copy & { savedAt: number },
): { view: DrawnPage; isOutdated: boolean } {
  const subject = subjectOf(services, change, copy);
  const drawing = draw(subject);
  const [files, tokens, lacking] = [[] as string[], new Map<string, string>(), new Set<string>()];
  const contentOf = (address: string): Buffer | undefined => {
    const saved = copy.files[address];
    const content = address.startsWith(STAGED) ? stagedFile(services, address) : saved && store.read(saved.hash);
    return content ?? void lacking.add(address);
  };
  const belongings: Belongings = {
    sheet: (address) =>
      contentOf(address)
        ?.toString()
        .replace(/^\uFEFF/, ''),
    file(address) {
      const content = tokens.has(address) ? undefined : contentOf(address);
      if (content)
        tokens.set(address, `paneldesk-file:${files.push(dataAddress(content, copy.files[address]?.type ?? '')) - 1}`);
      return tokens.get(address);
    },
  };

  const pageFields = copy.schema.pageFields ?? {};
  const status = pageFields.published?.field;
  const wasPublic =
    subject.before !== undefined && isPublished(pageFields, { [status ?? '']: null, ...subject.before });
  const isDeleted = change.plan.operation.kind === 'delete';
  const willBePublic = !isDeleted && isPublished(pageFields, { [status ?? '']: null, ...subject.after });
  const isPlaced = drawing !== undefined && (drawing.placed.length > 0 || wasPublic !== willBePublic);
  const side = (page: Parameters<typeof seal>[0] | undefined, absent: Absence | false): DrawnPage['after'] =>
    absent || !page || !isPlaced
      ? { absent: absent || 'unplaced' }
      : { html: seal(page, copy.page.address, belongings) };
  const isWritten = (name: string): boolean => name !== status && (name in change.plan.after || !!subject.before);
  const known = kindsIn(copy.page.values)
    .union(kindsIn(copy.model?.values ?? {}))
    .union(new Set(drawing?.undrawn));
  const view: DrawnPage = {
    state: 'drawn',
    before: side(drawing?.before, subject.before ? !wasPublic && willBePublic && 'not_public' : 'new'),
    after: side(drawing?.after, (isDeleted || wasPublic) && !willBePublic && 'not_public'),
    files,
    savedAt: copy.savedAt,
    lender: copy.lender,
    staysHidden: !wasPublic && !willBePublic && !isDeleted,
    unplaced: (drawing?.unplaced ?? []).filter(isWritten),
    undrawn: drawing?.undrawn ?? [],
    unstyled: [...kindsIn(subject.after).difference(known)].filter((kind) => !/^(list-item|column|button)$/.test(kind)),
    lacking: lacking.size,
  };
  const isOutdated = [...lacking].some((address) => copy.files[address] !== null && !address.startsWith(STAGED));
  return { view, isOutdated };
}

function stagedFile({ files }: PageServices, address: string): Buffer | undefined {
  try {
    return readFileSync(files.pathOf(address.slice(STAGED.length)));
  } catch {
    return undefined;
  }
}
