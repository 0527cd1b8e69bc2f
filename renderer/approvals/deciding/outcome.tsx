import { Anchor, Button, CloseButton, Group, Text } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconCircleMinus from '@tabler/icons-react/icons/IconCircleMinus';
import IconClock from '@tabler/icons-react/icons/IconClock';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api, client } from '../../api/client.ts';
import { reload } from '../../api/live.ts';
import type { Review } from '../../changes/review-query.ts';
import { TROUBLED } from '../../changes/standing.ts';
import { useChangeStrings } from '../../changes/strings.ts';
import { Name } from '../../components/name.tsx';
import { useCommonStrings } from '../../components/strings.ts';
import { UndoDialog } from '../../history/undo-dialog.tsx';
import classes from '../approvals.module.css';
import { useApprovalStrings } from '../strings.ts';

type Entries = Review['index'];

/** The reviewer's last decision. That of an undo is about all of its write. */
export interface Decided {
  verb: 'approved' | 'rejected' | 'dismissed' | 'undone';
  title: string;
  writeIds: number[];
  changeIds?: number[];
}

/** Called before a decision, which may take its card out of the list. Its answer is called once that is stored. */
export type PrepareDecision = (isOnEverything: boolean) => (decided: Decided | undefined) => Promise<void>;

export function named(entries: Entries): { changes: { id: number; fingerprint: string }[] } {
  return { changes: entries.map(({ id, fingerprint }) => ({ id, fingerprint })) };
}

export function decidedOf(
  verb: Decided['verb'],
  { writes, changes }: Review,
  entries: Pick<Entries[number], 'id'>[],
): Decided {
  const title = changes.find(({ id }) => id === entries[0]?.id)?.plan.title ?? writes[0]?.title ?? '';
  return { verb, title, writeIds: writes.map(({ id }) => id), changeIds: entries.map(({ id }) => id) };
}

const ICONS = {
  troubled: <IconAlertCircle size={18} color="var(--mantine-color-orange-6)" aria-hidden />,
  differs: <IconAlertCircle size={18} color="var(--mantine-color-orange-6)" aria-hidden />,
  waiting: <IconClock size={18} color="var(--mantine-color-dimmed)" aria-hidden />,
  back: <IconClock size={18} color="var(--mantine-color-dimmed)" aria-hidden />,
  applied: <IconCircleCheck size={18} color="var(--mantine-color-teal-6)" aria-hidden />,
  undone: <IconCircleCheck size={18} color="var(--mantine-color-teal-6)" aria-hidden />,
  rejected: <IconCircleMinus size={18} color="var(--mantine-color-dimmed)" aria-hidden />,
  dismissed: <IconCircleMinus size={18} color="var(--mantine-color-dimmed)" aria-hidden />,
};

/** The worst that became of any of them, and how many it befell. */
function fateOf({ verb }: Decided, entries: Entries): [keyof typeof ICONS, Entries] {
  if (verb === 'dismissed') return [verb, entries];
  const having = (...statuses: string[]): Entries => entries.filter(({ status }) => statuses.includes(status));
  const fates: [keyof typeof ICONS, Entries][] = [
    ['troubled', having(...TROUBLED)],
    ['back', having('pending')],
    ['waiting', having('approved', 'sending')],
    ['rejected', having('rejected')],
    ['differs', entries.filter(({ deviates }) => deviates)],
  ];
  return fates.find(([, befell]) => befell.length > 0) ?? [verb === 'undone' ? verb : 'applied', entries];
}

interface OutcomeProps {
  decided: Decided;
  onChange: (decided: Decided | undefined) => void;
  /** With the write that is in the queue again. */
  onReturned: (writeId: number) => void;
}

/** What became of the last decision, as it unfolds, and the way back from it. */
export function Outcome({ decided, onChange, onReturned }: OutcomeProps): ReactNode {
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const common = useCommonStrings();
  const [isUndoing, setUndoing] = useState(false);
  const { data } = useQuery(api.review.open.queryOptions({ writeIds: decided.writeIds, limit: 0 }, { gcTime: 0 }));
  const ids = decided.changeIds && new Set(decided.changeIds);
  const entries = data?.index.filter(({ id }) => ids?.has(id) ?? true) ?? [];
  const [applied, waiting, rejected] = ['applied', 'approved', 'rejected'].map((wanted) =>
    entries.filter(({ status }) => status === wanted),
  ) as [Entries, Entries, Entries];
  const returning = useMutation({
    async mutationFn() {
      const returned = decided.verb === 'rejected' ? rejected : waiting;
      const decision = decided.verb === 'rejected' ? client.approvals.reopen : client.approvals.takeBack;
      if (returned.length > 0) await decision.mutate(named(returned));
      await reload(['writes']);
      if (applied.length > 0) return setUndoing(true);
      onChange(undefined);
      onReturned(returned[0]!.writeId);
    },
  });
  const [fate, befell] = fateOf(decided, entries);
  const canUndo = decided.verb === 'rejected' ? rejected.length > 0 : applied.length + waiting.length > 0;
  const place = fate === 'differs' ? 'history' : 'approvals';
  const title = decided.title || words('untitled');
  return (
    <Group
      className={classes.outcome}
      gap="xs"
      wrap="nowrap"
      component="section"
      aria-live="polite"
      aria-label={t('outcome')}
    >
      {entries.length > 0 && (
        <>
          {ICONS[fate]}
          <Text size="sm" fw={600} flex="none">
            {befell.length < entries.length
              ? t('someOf', { fate: t(`fate.${fate}`), part: befell.length, total: entries.length })
              : t(`fate.${fate}`)}
          </Text>
          <Text component="div" size="sm" flex={1} truncate>
            {entries.length > 1 ? words('andMore', { title, count: entries.length - 1 }) : <Name>{title}</Name>}
          </Text>
          {['troubled', 'back', 'differs'].includes(fate) && (
            <Anchor component={Link} href={`/${place}/${befell[0]!.writeId}`} size="sm" flex="none" underline="always">
              {t('look')}
            </Anchor>
          )}
          {canUndo && decided.verb !== 'undone' && (
            <Button
              size="compact-sm"
              variant="default"
              flex="none"
              loading={returning.isPending}
              onClick={() => returning.mutate()}
            >
              {t('undoDecision')}
            </Button>
          )}
        </>
      )}
      <CloseButton size="sm" ms="auto" aria-label={common('close')} onClick={() => onChange(undefined)} />
      {isUndoing && (
        <UndoDialog
          selection={named(applied)}
          onClose={() => setUndoing(false)}
          onStarted={(writeId) => onChange({ verb: 'undone', title, writeIds: [writeId] })}
        />
      )}
    </Group>
  );
}
