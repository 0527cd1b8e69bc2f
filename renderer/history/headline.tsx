import type { ReactNode } from 'react';
import type { Gist } from '../../server/writes/store/history/history-rows.ts';
import type { PastWrite } from '../../server/writes/undo/past-writes.ts';
import { type RecordTitleProps, TitleInPhrase } from '../changes/record-title.tsx';
import classes from '../components/layout/two-panes.module.css';
import { labelled } from '../i18n/labels.ts';
import { useHeadlineStrings } from './headline-strings.ts';

type Words = ReturnType<typeof useHeadlineStrings>;
type Headline = Required<RecordTitleProps>;

const KINDS_OF_TEXT = [
  ['phone', /^(?!\d{4}-\d\d-\d\d$)(?=(\D*\d){7})[+(]?\d[\d ()-]+$/],
  ['email', /^[^\s@]+@[^\s@]+\.\w+$/],
  ['link', /^(https?:\/\/|www\.)\S+$/],
] as const;

function counted(t: Words, { kind, panel, count }: Gist): string {
  if (kind === 'upload' || kind === 'remove_file') return t('files', { count });
  return t(panel === 'posts' || panel === 'articles' ? 'articles' : panel === 'pages' ? 'pages' : 'records', { count });
}

function deedOf(t: Words, gist: Gist): Headline {
  const { tool, kind, kinds, count, cautions, title, find } = gist;
  if (tool === 'import') return { title: gist.writeTitle, phrase: (name) => t('imported', { name }) };
  if (find !== null) {
    const [what = 'text'] = KINDS_OF_TEXT.find(([, shape]) => shape.test(find.slice(0, 300))) ?? [];
    // Hebrew joins "in" to a number by a hyphen, and to a word without.
    const phrase = (name: string): string =>
      t(`replaced.${what}`, { name, place: counted(t, gist) }).replace(/־(?!\d)/, '');
    return { title: find, phrase };
  }
  // A file that is attached is two changes, and still one upload.
  const isOne = count === 1 || (count === 2 && kinds.length === 2 && (kind === 'upload' || kind === 'call'));
  if (!isOne && kinds.length > 1) return { title, phrase: () => t('changes', { count }) };
  const happening = cautions.includes('scheduled')
    ? 'scheduled'
    : cautions.includes('publishes')
      ? 'published'
      : undefined;
  const verb = gist.trashed && kind === 'delete' ? 'trashed' : ((isOne ? happening : undefined) ?? kind);
  const action = labelled(gist.action ?? '');
  return { title, phrase: (name) => t(verb, { name: isOne ? name : counted(t, gist), action }) };
}

/** What happened, in words around a title. A write of which nothing happened goes by its title alone. */
export function useHeadline({ title, gist, reverses }: PastWrite): RecordTitleProps {
  const t = useHeadlineStrings();
  if (gist?.tool !== 'undo') return gist?.applied ? deedOf(t, gist) : { title };
  const isWhole = reverses && gist.count >= reverses.gist.count;
  const deed: Headline = isWhole
    ? deedOf(t, reverses.gist)
    : { title: gist.title, phrase: (name) => t('some', { name, count: gist.count }) };
  const verb = gist.applied < gist.count ? 'undoing' : reverses?.restores ? 'restored' : 'undid';
  return { title: deed.title, phrase: (name) => t(verb, { deed: deed.phrase(name) }) };
}

export function HeadlineText({ write }: { write: PastWrite }): ReactNode {
  const headline = useHeadline(write);
  // The title is cut by itself, and so at its own end, also where it runs against the sentence.
  return (
    <span className={classes.phrase} title={headline.phrase?.(headline.title) ?? headline.title}>
      <TitleInPhrase {...headline} className={classes.clipped} />
    </span>
  );
}
