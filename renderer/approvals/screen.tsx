import { Button } from '@mantine/core';
import IconChecks from '@tabler/icons-react/icons/IconChecks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { prefetchReview } from '../changes/review-query.ts';
import { useOpenedId, useOpensFirst } from '../components/opened-id.ts';
import { useShortcuts } from '../components/shortcuts.ts';
import { Empty, Loaded } from '../components/states.tsx';
import classes from '../components/two-panes.module.css';
import { QueueHeading } from './queue-heading.tsx';
import { QueueList, type Selection } from './queue-list.tsx';
import { type Card, cardAfter, dropFromQueue, entriesOf, type Queue } from './queue.ts';
import { Reconnection } from './reconnection.tsx';
import { ReviewPane } from './review-pane.tsx';
import { useApprovalStrings } from './strings.ts';

const NONE: ReadonlySet<number> = new Set();

function CaughtUp(): ReactNode {
  const t = useApprovalStrings();
  return (
    <Empty icon={IconChecks} title={t('emptyTitle')} description={t('emptyAdvice')}>
      <Button component={Link} href="/history" variant="default">
        {t('toHistory')}
      </Button>
      <Button component={Link} href="/clients" variant="default">
        {t('toClients')}
      </Button>
    </Empty>
  );
}

function Approvals({ queue }: { queue: Queue }): ReactNode {
  const [, navigate] = useLocation();
  const openedId = useOpenedId('approvals');
  const entries = useMemo(() => entriesOf(queue), [queue]);
  const cards = useMemo(() => entries.flatMap(({ card }) => card ?? []), [entries]);
  const current = useMemo(() => entries.find(({ card }) => card?.ids.includes(openedId ?? 0)), [entries, openedId]);
  const [selected, setSelected] = useState(NONE);
  const [decided, setDecided] = useState(0);

  // A card's writes are fixed as it is opened, so that none can join or leave it under the reviewer's hand.
  const [pinned, setPinned] = useState<{ id?: number; writeIds: number[] }>({ writeIds: [] });
  if (pinned.id !== openedId) {
    setPinned({ id: openedId, writeIds: current?.card?.ids ?? (openedId ? [openedId] : []) });
    setSelected(NONE);
  }
  const writeIds = useMemo(() => (selected.size > 0 ? [...selected] : pinned.writeIds), [selected, pinned]);

  const selection = useMemo<Selection>(
    () => ({
      ids: selected,
      toggle(ids) {
        const toggled = new Set(ids);
        setSelected(toggled.isSubsetOf(selected) ? selected.difference(toggled) : selected.union(toggled));
      },
    }),
    [selected],
  );
  const open = (card: Card | undefined): void => navigate(`/approvals/${card?.ids[0] ?? ''}`, { replace: true });
  const position = current?.card ? cards.indexOf(current.card) : -1;
  const step = (by: number): void => open(cards[position + by] ?? current?.card ?? cards[0]);
  useShortcuts({ j: () => step(1), k: () => step(-1) }, true);
  useShortcuts({
    x: current?.card && (() => selection.toggle(current.card!.ids)),
    Escape: selected.size > 0 && (() => setSelected(NONE)),
  });

  const first = openedId ? undefined : cardAfter(queue, [])?.ids[0];
  useOpensFirst('approvals', first);
  const following = cards[position + 1];
  useEffect(() => following && prefetchReview(following.ids), [following]);

  // Worked out before the decision, which takes the card out of the list.
  function prepareToAdvance(): () => void {
    const next = cardAfter(queue, writeIds);
    const address = location.hash;
    return () => {
      dropFromQueue(writeIds);
      setDecided((count) => count + writeIds.length);
      setSelected(NONE);
      if (location.hash === address) open(next);
    };
  }

  if (cards.length === 0 && !openedId) return <CaughtUp />;
  return (
    <div className={classes.panes}>
      <div className={classes.list}>
        <QueueHeading queue={queue} decided={decided} selection={selection} />
        <QueueList entries={entries} current={current} selection={selection} />
      </div>
      <div className={classes.detail}>
        {writeIds.length > 0 ? (
          <ReviewPane
            key={writeIds.join()}
            writeIds={writeIds}
            queue={queue}
            isSelection={selected.size > 0}
            onSelect={(ids) => setSelected(new Set(ids))}
            prepareToAdvance={prepareToAdvance}
          />
        ) : (
          !first && <CaughtUp />
        )}
      </div>
    </div>
  );
}

export default function ApprovalsScreen(): ReactNode {
  // Comparing 10,000 rows with their last state costs more than drawing the few in sight again.
  const query = useQuery(api.review.queue.queryOptions(undefined, { structuralSharing: false }));
  return (
    <Loaded query={query}>
      {(queue) => (
        <>
          <Reconnection queue={queue} />
          <Approvals queue={queue} />
        </>
      )}
    </Loaded>
  );
}
