import { Button } from '@mantine/core';
import IconChecks from '@tabler/icons-react/icons/IconChecks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { api, queryClient } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { useReviewAhead } from '../changes/review-query.ts';
import { useOpenedId, useOpensFirst } from '../components/layout/opened-id.ts';
import { useShortcuts } from '../components/shortcuts.ts';
import { Empty, Loaded } from '../components/states.tsx';
import classes from '../components/layout/two-panes.module.css';
import { type Decided, Outcome, type PrepareDecision } from './deciding/outcome.tsx';
import { QueueHeading } from './queue/queue-heading.tsx';
import { QueueList, type Selection } from './queue/queue-list.tsx';
import { type Card, cardAfter, cardsOf, dropFromQueue, entriesOf, loadQueue, type Queue } from './queue/queue.ts';
import { Reconnection } from './queue/reconnection.tsx';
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
  const [last, setLast] = useState<Decided>();
  const [unaskedId, setUnaskedId] = useState<number>();

  // A card's writes are fixed as it is opened, so that none can join or leave it under the reviewer's hand.
  const [pinned, setPinned] = useState<{ id?: number; writeIds: number[] }>({ writeIds: [] });
  const isMissing = openedId !== undefined && pinned.id === openedId && pinned.writeIds.length === 0;
  if (pinned.id !== openedId || (isMissing && current)) {
    setPinned({ id: openedId, writeIds: current?.card?.ids ?? [] });
    setSelected(NONE);
  }
  // An address may name what has only just been queued, or what is gone.
  useEffect(() => {
    if (!isMissing) return;
    const address = location.hash;
    void loadQueue().then((fresh) => {
      const isGone = fresh && !cardsOf(fresh).some(({ ids }) => ids.includes(openedId));
      if (isGone && location.hash === address) navigate('/approvals', { replace: true });
    });
  }, [isMissing, openedId, navigate]);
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
  if (first && first !== unaskedId) setUnaskedId(first);
  useReviewAhead(cards[position + 1]?.ids);

  const prepare: PrepareDecision = (isOnEverything) => {
    const [after, address] = [cardAfter(queue, writeIds), location.hash];
    return async (decision) => {
      // A rejection may have rebased the next item, or left some that cannot go without it.
      if (!isOnEverything || decision?.verb !== 'approved') await reload(['writes']);
      setLast(decision);
      if (!isOnEverything) return;
      dropFromQueue(writeIds);
      const fresh = queryClient.getQueryData(api.review.queue.queryKey()) ?? queue;
      const blocked = cardsOf(fresh).find(({ blockedBy }) => blockedBy && writeIds.includes(blockedBy.writeId));
      const next = blocked ?? after;
      setDecided((count) => count + writeIds.length);
      setSelected(NONE);
      setUnaskedId(next?.ids[0]);
      if (location.hash === address) open(next);
    };
  };

  function showReturned(writeId: number): void {
    setDecided((count) => Math.max(0, count - (last?.writeIds.length ?? 0)));
    setPinned({ writeIds: [] });
    navigate(`/approvals/${writeId}`, { replace: true });
  }

  const outcome = last && (
    <Outcome key={last.writeIds.join()} decided={last} onChange={setLast} onReturned={showReturned} />
  );
  if (cards.length === 0 && !openedId)
    return (
      <>
        {outcome}
        <CaughtUp />
      </>
    );
  return (
    <div className={classes.panes}>
      <div className={classes.list}>
        <QueueHeading queue={queue} decided={decided} selection={selection} />
        <QueueList entries={entries} current={current} selection={selection} />
      </div>
      <div className={classes.detail}>
        {outcome}
        {writeIds.length > 0 ? (
          <ReviewPane
            key={writeIds.join()}
            writeIds={writeIds}
            queue={queue}
            isSelection={selected.size > 0}
            onSelect={(ids) => setSelected(new Set(ids))}
            isUnasked={selected.size === 0 && openedId === unaskedId}
            prepare={prepare}
          />
        ) : (
          !first && !isMissing && <CaughtUp />
        )}
      </div>
    </div>
  );
}

export default function ApprovalsScreen(): ReactNode {
  // Comparing 10,000 rows with their last state costs more than drawing the few in sight again.
  // None is kept from the last visit, whose first item may be gone.
  const query = useQuery(api.review.queue.queryOptions(undefined, { structuralSharing: false, gcTime: 0 }));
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
