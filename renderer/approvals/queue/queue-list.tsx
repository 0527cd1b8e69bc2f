import { Box, Checkbox, Text } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import IconClock from '@tabler/icons-react/icons/IconClock';
import { memo, type ReactNode } from 'react';
import { useChangeStrings } from '../../changes/strings.ts';
import { Time } from '../../components/time.tsx';
import classes from '../../components/layout/two-panes.module.css';
import { RowLink, RowText } from '../../components/layout/two-panes.tsx';
import { plainWords } from '../../components/written-text.tsx';
import { VirtualList } from '../../components/lists/virtual-list.tsx';
import { type Card, type Entry, type Group, writeIdsOf } from './queue.ts';
import { useApprovalStrings } from '../strings.ts';

export interface Selection {
  ids: ReadonlySet<number>;
  toggle: (ids: number[]) => void;
}

export function SelectBox({
  ids,
  label,
  selection,
}: {
  ids: number[];
  label: string;
  selection: Selection;
}): ReactNode {
  const chosen = selection.ids.size > 0 ? ids.filter((id) => selection.ids.has(id)).length : 0;
  return (
    <Checkbox
      size="xs"
      radius="sm"
      aria-label={label}
      checked={chosen > 0 && chosen === ids.length}
      indeterminate={chosen > 0 && chosen < ids.length}
      onChange={() => selection.toggle(ids)}
    />
  );
}

const GroupRow = memo(function GroupRow({ group, selection }: { group: Group; selection: Selection }): ReactNode {
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const { section } = group;
  const title = section === 'pending' ? plainWords(group.reason ?? t('noReason')) : t(section);
  const detail =
    section === 'pending' ? (
      <>
        <bdi>{group.agent ?? words('you')}</bdi> · <bdi>{group.site}</bdi>
      </>
    ) : (
      t(`${section}Hint`)
    );
  return (
    <div className={classes.groupRow}>
      <SelectBox ids={writeIdsOf([group])} label={t('select', { title })} selection={selection} />
      <Box flex={1} miw={0}>
        <RowText title={title} detail={detail} strong />
      </Box>
      {section === 'attention' && <IconAlertCircle size={18} color="var(--mantine-color-orange-6)" aria-hidden />}
      {section === 'waiting' && <IconClock size={18} color="var(--mantine-color-dimmed)" aria-hidden />}
    </div>
  );
});

const CardRow = memo(function CardRow({
  card,
  isCurrent,
  selection,
}: {
  card: Card;
  isCurrent: boolean;
  selection: Selection;
}): ReactNode {
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const title = (card.blockedBy ?? card).title || words('untitled');
  let detail = card.size > 1 ? words('changes', { count: card.size }) : words(`kind.${card.kind}`);
  if (card.ids.length > 1) detail = t('folded', { count: card.ids.length });
  return (
    <div className={classes.row} data-nested data-current={isCurrent || undefined}>
      <SelectBox ids={card.ids} label={t('select', { title })} selection={selection} />
      <RowLink href={`/approvals/${card.ids[0]}`} isCurrent={isCurrent}>
        <RowText
          title={title}
          detail={
            <>
              {card.status === 'pending' ? (
                detail
              ) : (
                <Text span inherit fw={600}>
                  {card.blockedBy ? t('blocked', { count: card.size }) : words(`status.${card.status}`)}
                </Text>
              )}{' '}
              · <Time at={card.createdAt} />
            </>
          }
        />
      </RowLink>
    </div>
  );
});

interface QueueListProps {
  entries: Entry[];
  current: Entry | undefined;
  selection: Selection;
}

export function QueueList({ entries, current, selection }: QueueListProps): ReactNode {
  const t = useApprovalStrings();
  return (
    <VirtualList label={t('queue')} items={entries} current={current?.key}>
      {(entry) =>
        entry.card ? (
          <CardRow card={entry.card} isCurrent={entry === current} selection={selection} />
        ) : (
          <GroupRow group={entry.group} selection={selection} />
        )
      }
    </VirtualList>
  );
}
