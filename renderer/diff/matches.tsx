import { Checkbox } from '@mantine/core';
import { type ReactNode, useMemo } from 'react';
import type { TextSpan } from '../../server/text/spans.ts';
import type { Piece } from './compare-lines.ts';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { findingsOf } from './find.ts';
import { Findings } from './findings.tsx';
import { sourceLines } from './lines.ts';
import { directionOf, Pieces } from './pieces.tsx';
import { Sliced } from './rows.tsx';
import { useDiffStrings } from './strings.ts';
import classes from './diff.module.css';

const CONTEXT = 70;
const PARAGRAPH_EDGE = /\n|<\/?(?:p|li|h[1-6]|div|td)>/i;

function context(text: string): Piece[] {
  const runs = sourceLines(text).flatMap((line) => line.runs);
  return runs.map((run) => ({ ...run, fate: 'same' }));
}

function piecesAround(text: string, { start, end, text: replacement }: TextSpan, isSkipped: boolean): Piece[] {
  const lead = text
    .slice(Math.max(start - CONTEXT, 0), start)
    .split(PARAGRAPH_EDGE)
    .at(-1)!;
  const tail = text.slice(end, end + CONTEXT).split(PARAGRAPH_EDGE)[0]!;
  const found = text.slice(start, end);
  const match: Piece[] = isSkipped
    ? [{ text: found, look: { bold: true }, fate: 'same' }]
    : [
        { text: found, look: {}, fate: 'removed' },
        { text: replacement, look: {}, fate: 'added' },
      ];
  return [
    ...context(lead.length === CONTEXT ? lead.replace(/^\S*\s/, '… ') : lead),
    ...match.filter((piece) => piece.text),
    ...context(tail.length === CONTEXT ? tail.replace(/\s\S*$/, ' …') : tail),
  ];
}

export interface MatchChoice {
  skipped: number[];
  onToggle: (index: number) => void;
}

interface MatchesProps extends FrameProps {
  before: string;
  spans: TextSpan[];
  /** Lets the reviewer leave some matches as they are. */
  choice?: MatchChoice;
}

/** Each replacement in its own line, with the stored text around it. */
export function Matches({ before, spans, choice, ...frame }: MatchesProps): ReactNode {
  const t = useDiffStrings();
  const findings = useMemo(() => {
    const made = spans.filter((_, index) => !choice?.skipped.includes(index));
    const found = made.map(({ start, end }) => before.slice(start, end));
    return findingsOf(found.join('\n'), made.map(({ text }) => text).join('\n'));
  }, [before, spans, choice]);
  return (
    <FieldFrame {...frame}>
      <Findings findings={findings} />
      <div className={classes.rows}>
        <Sliced>
          {spans.map((span, index) => {
            const isSkipped = choice?.skipped.includes(index) ?? false;
            const pieces = piecesAround(before, span, isSkipped);
            return (
              <div key={span.start} className={classes.match}>
                {choice && (
                  <Checkbox
                    size="xs"
                    radius="sm"
                    ms={14}
                    checked={!isSkipped}
                    aria-label={t('match', { number: index + 1 })}
                    onChange={() => choice.onToggle(index)}
                  />
                )}
                <div className={classes.line} dir={directionOf(pieces)} data-fate={isSkipped ? 'same' : 'edited'}>
                  <Pieces pieces={pieces} />
                </div>
              </div>
            );
          })}
        </Sliced>
      </div>
    </FieldFrame>
  );
}
