import { Button, Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Review } from '../../changes/review-query.ts';
import { TROUBLED } from '../../changes/standing.ts';
import { useChangeStrings } from '../../changes/strings.ts';
import { ProblemAlert } from '../../components/states.tsx';
import { useDiffStrings } from '../../diff/strings.ts';
import { labelled } from '../../i18n/labels.ts';
import type { LeftOut } from '../deciding/left-out.ts';
import { ODDITIES, oddityAmong } from './oddities.ts';
import { useTableStrings } from './strings.ts';
import type { Summary } from './summary.ts';
import { type DrawChange, TableRow } from './table-row.tsx';
import classes from './table.module.css';
import { useSummaries } from './use-summaries.ts';

/** From so many changes on, a card for each would never be read. */
const TABLE_FROM = 100;
const ROWS_A_PAGE = 100;
/** Of the changes that did not go through, whose remedies are in their cards. */
const OPEN_AT_FIRST = 5;
const RANK = { troubled: -2, warned: -1 };

/** Pictures and new records have no before, and need their cards. */
export function suitsTable({ index, changes }: Review): boolean {
  return index.length >= TABLE_FROM && changes.some(({ plan }) => plan.operation.kind === 'update');
}

interface ChangeTableProps {
  review: Review;
  leftOut: LeftOut;
  draw: DrawChange;
  /** Told which changes are on the screen in full. */
  onShown: (ids: Set<number>) => void;
}

function Rows({
  review,
  leftOut,
  draw,
  onShown,
  summaries,
}: ChangeTableProps & { summaries: Map<number, Summary> }): ReactNode {
  const t = useTableStrings();
  const words = useChangeStrings();
  const diffWords = useDiffStrings();
  const [limit, setLimit] = useState(ROWS_A_PAGE);
  const rows = useMemo(() => {
    const all = [...summaries.values()];
    const oddityOf = oddityAmong(all);
    const warningsOf = ({ findings, cautions }: Summary): string[] => [
      ...new Set([
        ...findings.map(({ fate, kind }) => diffWords(`${fate}.${kind}`)),
        ...cautions.map((key) => words(key)),
      ]),
    ];
    const counts = Map.groupBy(all.flatMap(warningsOf), (warning) => warning);
    return review.index.flatMap((entry) => {
      const summary = summaries.get(entry.id);
      if (!summary) return [];
      const [warnings, oddity] = [warningsOf(summary), oddityOf(summary)];
      // A warning that most rows have sets none of them apart.
      const isWarned = warnings.some((warning) => counts.get(warning)!.length < all.length / 2);
      const isTroubled = entry.open && TROUBLED.includes(entry.status);
      const rank = isTroubled ? RANK.troubled : isWarned ? RANK.warned : oddity ? ODDITIES.indexOf(oddity) : Infinity;
      return { entry, summary, rank, flags: oddity ? [...warnings, t(oddity)] : warnings };
    });
  }, [review.index, summaries, t, words, diffWords]);
  // A row that has been corrected must not jump away from under the reviewer's hand.
  const [firstRanks] = useState(() => new Map(rows.map(({ entry, rank }) => [entry.id, rank])));
  const drawn = useMemo(() => {
    const placeOf = ({ entry, rank }: (typeof rows)[number]): number =>
      rank === RANK.troubled ? rank : (firstRanks.get(entry.id) ?? rank);
    return rows.toSorted((a, b) => placeOf(a) - placeOf(b) || a.entry.id - b.entry.id).slice(0, limit);
  }, [rows, firstRanks, limit]);
  useEffect(() => {
    const isInFull = ({ kind, fields }: Summary): boolean =>
      kind === 'update' && fields.every(({ change }) => !('isCut' in change && change.isCut));
    onShown(new Set(drawn.flatMap(({ summary }) => (isInFull(summary) ? summary.id : []))));
  }, [drawn, onShown]);

  const labels = new Set(rows.flatMap(({ summary }) => summary.fields.map(({ field }) => labelled(field.label))));
  const heading = (side: 'before' | 'after'): string =>
    labels.size === 1 ? `${[...labels][0]} · ${t(side)}` : t(side);
  const oddCount = rows.filter(({ rank }) => rank < Infinity).length;
  const sites = new Map(review.writes.map(({ id, siteId }) => [id, siteId]));
  return (
    <Stack gap="xs">
      <Text fz={13} c="dimmed">
        {oddCount > 0 ? t('odd', { count: oddCount }) : t('noneOdd')} {t('hint')}
      </Text>
      <table className={classes.table}>
        <thead>
          <tr>
            <th scope="col">{t('record')}</th>
            <th scope="col">{heading('before')}</th>
            <th scope="col">{heading('after')}</th>
          </tr>
        </thead>
        {drawn.map(({ rank, ...row }, at) => (
          <TableRow
            key={row.entry.id}
            {...row}
            siteId={sites.get(row.entry.writeId)!}
            isOdd={rank < Infinity}
            startsOpen={rank === RANK.troubled && at < OPEN_AT_FIRST}
            namesFields={labels.size > 1}
            isIncluded={!leftOut.ids.has(row.entry.id)}
            onToggle={() => leftOut.set([row.entry.id], !leftOut.ids.has(row.entry.id))}
            draw={draw}
          />
        ))}
      </table>
      {rows.length > limit && (
        <Button variant="default" onClick={() => setLimit(limit + ROWS_A_PAGE)}>
          {words('showMore', { count: rows.length - limit })}
        </Button>
      )}
    </Stack>
  );
}

/** Hundreds of changes as one table of before and after, with those that stand out first. */
export function ChangeTable(props: ChangeTableProps): ReactNode {
  const t = useTableStrings();
  const { query, done } = useSummaries(props.review.index);
  if (query.data) return <Rows {...props} summaries={query.data} />;
  if (query.error) return <ProblemAlert error={query.error} onRetry={query.refetch} />;
  return (
    <Text component="output" size="sm" c="dimmed">
      {t('comparing', { done, total: props.review.index.length })}
    </Text>
  );
}
