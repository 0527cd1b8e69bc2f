import { Checkbox } from '@mantine/core';
import { type ReactNode, useMemo } from 'react';
import type { Role } from '../../server/text/role.ts';
import type { TextSpan } from '../../server/text/spans.ts';
import type { Piece } from './comparing/compare-lines.ts';
import { FieldFrame, type FrameProps } from './field-frame.tsx';
import { findingsOf } from './comparing/find.ts';
import { Findings } from './findings.tsx';
import { directionOf, Pieces, Place } from './pieces.tsx';
import { type Match, readMatches } from './reading/read-matches.ts';
import { Sliced } from './rows.tsx';
import { useDiffStrings } from './strings.ts';
import classes from './diff.module.css';

function piecesOf({ lead, found, replacement, tail }: Match, isSkipped: boolean): Piece[] {
  const pieces: Piece[] = [
    { text: lead, look: {}, fate: 'same' },
    isSkipped ? { text: found, look: { bold: true }, fate: 'same' } : { text: found, look: {}, fate: 'removed' },
    { text: isSkipped ? '' : replacement, look: {}, fate: 'added' },
    { text: tail, look: {}, fate: 'same' },
  ];
  return pieces.filter(({ text }) => text);
}

export interface MatchChoice {
  /** Every match that was asked for, where the plan no longer holds those that are left out. */
  all?: TextSpan[];
  skipped: number[];
  onToggle: (index: number) => void;
}

interface MatchesProps extends FrameProps {
  before: string;
  spans: TextSpan[];
  /** Lets the reviewer leave some matches as they are. */
  choice?: MatchChoice;
  holds: Role | undefined;
  /** Shown where the replacements cannot be told one by one. */
  whole: ReactNode;
}

/** Each replacement in its own line, with the words around it. */
export function Matches({ before, spans, choice, holds, whole, ...frame }: MatchesProps): ReactNode {
  const t = useDiffStrings();
  const findings = useMemo(() => {
    const made = spans.filter((_, index) => !choice?.skipped.includes(index));
    const found = made.map(({ start, end }) => before.slice(start, end));
    return findingsOf(found.join('\n'), made.map(({ text }) => text).join('\n'));
  }, [before, spans, choice]);
  const matches = useMemo(() => readMatches(before, spans, holds), [before, spans, holds]);
  if (!matches) return whole;
  return (
    <FieldFrame {...frame}>
      <Findings findings={findings} />
      <div className={classes.rows}>
        <Sliced>
          {matches.map((match, index) => {
            const isSkipped = choice?.skipped.includes(index) ?? false;
            const pieces = piecesOf(match, isSkipped);
            return (
              <div key={index} className={classes.match}>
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
                  <Place names={match.place} />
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
