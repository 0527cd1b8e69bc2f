import IconCode from '@tabler/icons-react/icons/IconCode';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import { Fragment, type ReactNode } from 'react';
import { shorten } from '../../server/common/text.ts';
import { directionOfText } from '../i18n/direction.ts';
import { labelled, labelOfPlace } from '../i18n/labels.ts';
import type { Piece } from './comparing/compare-lines.ts';
import classes from './diff.module.css';
import { INVISIBLE, nameOfInvisible } from './reading/invisible.ts';
import { type Run, textOf } from './reading/lines.ts';
import { InlinePicture } from './picture.tsx';
import { useDiffStrings } from './strings.ts';

const LONGEST_STAND_IN = 160;

/** By the words alone, whatever tags and addresses stand among them. A line of pictures follows the page. */
export function directionOf(runs: Run[]): 'rtl' | 'ltr' | undefined {
  if (runs.every(({ look }) => look.standsFor)) return undefined;
  return directionOfText(textOf(runs.filter(({ look }) => !look.markup && !look.standsFor)));
}

/** Text with its invisible characters replaced by their names, so that they are seen and have no effect. */
export function Revealed({ text }: { text: string }): ReactNode {
  const t = useDiffStrings();
  return text.split(INVISIBLE).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <bdi key={index} className={classes.invisible} title={t('invisibleMark')}>
        {nameOfInvisible(part)}
      </bdi>
    ),
  );
}

/** Where a line stands in a layout or among the settings. */
export function Place({ names = [] }: { names?: string[] }): ReactNode {
  return names.length > 0 && <bdi className={classes.place}>{labelOfPlace(names)}</bdi>;
}

function Styled({ text, look }: Run): ReactNode {
  const t = useDiffStrings();
  if (look.standsFor) {
    const Symbol = look.standsFor === 'image' ? IconPhoto : IconCode;
    return (
      <bdi className={classes.standIn} title={look.address}>
        {look.file !== undefined && <InlinePicture id={look.file} />}
        <Symbol size={14} aria-hidden /> <Revealed text={labelled(shorten(text, LONGEST_STAND_IN))} />
      </bdi>
    );
  }
  return (
    <span
      className={classes.run}
      title={look.link}
      data-bold={look.bold}
      data-italic={look.italic}
      data-struck={look.struck}
      data-link={look.link === undefined ? undefined : true}
      data-hidden-note={look.hidden ? t('hiddenText') : undefined}
    >
      <Revealed text={text} />
    </span>
  );
}

function Marked({ piece }: { piece: Piece }): ReactNode {
  if (piece.fate === 'same') return <Styled {...piece} />;
  const Mark = piece.fate === 'added' ? 'ins' : 'del';
  // A changed line end or hard space would be a mark on nothing.
  const text = piece.text.trim()
    ? piece.text
    : piece.text.replaceAll('\r', '␍').replaceAll('\n', '↵').replaceAll('\u00A0', '⍽');
  return (
    <Mark className={classes[piece.fate]}>
      <Styled text={text} look={piece.look} />
    </Mark>
  );
}

export function Pieces({ pieces }: { pieces: Piece[] }): ReactNode {
  // A tag reads left to right as a whole, also in a Hebrew line and when only part of it changed.
  const stretches: Piece[][] = [];
  for (const piece of pieces) {
    const last = stretches.at(-1);
    if (last && last[0]!.look.markup === piece.look.markup) last.push(piece);
    else stretches.push([piece]);
  }
  return stretches.map((stretch, index) => {
    const drawn = stretch.map((piece, position) => <Marked key={position} piece={piece} />);
    return stretch[0]!.look.markup ? (
      <bdi key={index} dir="ltr" className={classes.markup}>
        {drawn}
      </bdi>
    ) : (
      <Fragment key={index}>{drawn}</Fragment>
    );
  });
}
