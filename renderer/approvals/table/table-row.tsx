import { Anchor, Checkbox, Group, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import type { Review, ReviewedChange } from '../../changes/review-query.ts';
import { UNDECIDED } from '../../changes/standing.ts';
import { StatusBadge } from '../../changes/status-badge.tsx';
import { useChangeStrings } from '../../changes/strings.ts';
import { Name } from '../../components/name.tsx';
import { Loaded } from '../../components/states.tsx';
import { ValueSide } from '../../diff/field-diff.tsx';
import { directionOf, Pieces } from '../../diff/pieces.tsx';
import { labelled } from '../../i18n/labels.ts';
import { useApprovalStrings } from '../strings.ts';
import { useTableStrings } from './strings.ts';
import type { FieldSummary, Summary } from './summary.ts';
import classes from './table.module.css';

export type DrawChange = (change: ReviewedChange) => ReactNode;

type SideProps = { siteId: number; summary: FieldSummary; side: 'before' | 'after' };

function Side({ siteId, summary: { field, change }, side }: SideProps): ReactNode {
  const t = useTableStrings();
  if (!('passages' in change))
    return (
      <div className={classes.side}>
        <ValueSide siteId={siteId} field={field} {...change} side={side} />
      </div>
    );
  return (
    <>
      {change.passages.map(({ [side]: pieces }, at) => (
        <div key={at}>
          <bdi dir={directionOf(pieces)}>{pieces.length > 0 ? <Pieces pieces={pieces} /> : '–'}</bdi>
        </div>
      ))}
      {change.isCut && side === 'after' && <div className={classes.flag}>{t('cut')}</div>}
    </>
  );
}

function WholeChange({ id, draw }: { id: number; draw: DrawChange }): ReactNode {
  const query = useQuery(
    api.review.change.queryOptions({ change: id }, { placeholderData: keepPreviousData, gcTime: 0 }),
  );
  return <Loaded query={query}>{draw}</Loaded>;
}

interface TableRowProps {
  siteId: number;
  entry: Review['index'][number];
  summary: Summary;
  /** Why it deserves a second look. */
  flags: string[];
  isOdd: boolean;
  startsOpen: boolean;
  /** The heading of the table names it, where all rows are of one field. */
  namesFields: boolean;
  isIncluded: boolean;
  onToggle: () => void;
  draw: DrawChange;
}

export function TableRow(props: TableRowProps): ReactNode {
  const { siteId, entry, summary, flags, isOdd, namesFields, isIncluded, onToggle, draw } = props;
  const t = useTableStrings();
  const words = useChangeStrings();
  const approvalWords = useApprovalStrings();
  const [isOpen = props.startsOpen, setIsOpen] = useState<boolean>();
  const { title, kind, fields } = summary;
  const cell = (side: SideProps['side']): ReactNode =>
    fields.map((field) => (
      <Fragment key={field.name}>
        {namesFields && (
          <Text size="xs" c="dimmed">
            {labelled(field.field.label)}
          </Text>
        )}
        <Side siteId={siteId} summary={field} side={side} />
      </Fragment>
    ));
  return (
    <tbody className={isOdd ? classes.odd : undefined}>
      <tr>
        <th scope="row">
          <Group gap={8} wrap="nowrap" align="flex-start">
            <Checkbox
              radius="sm"
              aria-label={approvalWords('include', { title })}
              checked={isIncluded}
              disabled={!UNDECIDED.includes(entry.status)}
              onChange={onToggle}
            />
            <div>
              <Anchor
                component="button"
                inherit
                ta="start"
                fw={550}
                aria-expanded={isOpen}
                onClick={() => setIsOpen(!isOpen)}
              >
                <Name>{title || words('untitled')}</Name>
              </Anchor>
              {entry.status !== 'pending' && (
                <div>
                  <StatusBadge status={entry.status} />
                </div>
              )}
              {flags.map((flag) => (
                <div key={flag} className={classes.flag}>
                  {flag}
                </div>
              ))}
            </div>
          </Group>
        </th>
        <td>{cell('before')}</td>
        <td>
          {kind !== 'update' ? <div>{words(`kind.${kind}`)}</div> : fields.length === 0 && t('unchanged')}
          {cell('after')}
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={3}>
            <WholeChange id={entry.id} draw={draw} />
          </td>
        </tr>
      )}
    </tbody>
  );
}
