import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TextSpan } from '../../server/writes/change.ts';
import type { Piece } from './compare-lines.ts';
import classes from './diff.module.css';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { directionOf, Pieces } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';

const CONTEXT = 70;

function piecesAround(text: string, { start, end, text: replacement }: TextSpan): Piece[] {
  const from = Math.max(start - CONTEXT, 0);
  const lead = text.slice(from, start).replace(from > 0 ? /^\S*\s/ : /^$/, '… ');
  const tail = text.slice(end, end + CONTEXT).replace(end + CONTEXT < text.length ? /\s\S*$/ : /^(?!)/, ' …');
  const context = (part: string): Piece[] =>
    part
      .replaceAll(/\s+/g, ' ')
      .split(/(<[^<>]*>)/)
      .map((run, index) => ({ text: run, look: index % 2 ? { markup: true } : {}, fate: 'same' }));
  return [
    ...context(lead),
    { text: text.slice(start, end), look: {}, fate: 'removed' },
    { text: replacement, look: {}, fate: 'added' },
    ...context(tail),
  ];
}

interface MatchesProps extends FrameProps {
  before: string;
  spans: TextSpan[];
  /** Offers to leave a match as it is. */
  onLeaveOut?: (index: number) => void;
}

/** Each replacement in its own line, with the stored text around it. */
export function Matches({ before, spans, onLeaveOut, ...frame }: MatchesProps): ReactNode {
  const t = useDiffStrings();
  return (
    <FieldFrame {...frame}>
      <div className={classes.rows}>
        {spans.map((span, index) => {
          const pieces = piecesAround(before, span);
          return (
            <div key={span.start} className={classes.match}>
              {onLeaveOut && (
                <Checkbox
                  ms={14}
                  checked
                  aria-label={t('match', { number: index + 1 })}
                  onChange={() => onLeaveOut(index)}
                />
              )}
              <div className={classes.line} dir={directionOf(pieces)}>
                <Pieces pieces={pieces} />
              </div>
            </div>
          );
        })}
      </div>
    </FieldFrame>
  );
}
