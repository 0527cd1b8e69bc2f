import { Button, Card, Group, Progress, Stack, Text, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { api } from '../api/client.ts';
import { useFormats } from '../i18n/format.ts';
import { SiteLink } from '../library/site-link.tsx';
import { FileLists, type ListName } from './file-lists.tsx';
import { useFileStrings } from './file-strings.ts';
import { Notice, Notices } from './notices.tsx';
import { RunActions } from './run-actions.tsx';
import { useRunStrings } from './run-strings.ts';
import { useImportStrings } from './strings.ts';
import { TwinsNotice } from './twins-notice.tsx';

type Standing = { headline: string; details?: (string | false)[]; percent?: number };

/** `left` are the changes that the undo has given up on, or that wait for a decision. */
function undoCounts({ undo = {} }: ImportView): { done: number; left: number; total: number } {
  const { applied = 0, approved = 0, sending = 0 } = undo;
  const total = Object.values(undo).reduce((sum, count) => sum + count, 0);
  return { done: applied, left: total - applied - approved - sending, total };
}

function useStanding(view: ImportView): Standing {
  const t = useRunStrings();
  const fileWords = useFileStrings();
  const importWords = useImportStrings();
  const formats = useFormats();
  const { state, counts, bytes, secondsLeft } = view;
  if (state === 'undone') {
    const { done, left, total } = undoCounts(view);
    // An upload that has no way back is in no count of the undo's own.
    const hasLeftSome = left > 0 || view.removed < counts.imported;
    if (done + left === total) return { headline: t(hasLeftSome ? 'partlyRemoved' : 'removed') };
    return { headline: t('removing', { done, total }), percent: (100 * done) / total };
  }
  if (state === 'finished') {
    return {
      headline: counts.imported > 0 ? t('imported', { count: counts.imported }) : t('importedNone'),
      details: [
        bytes.sent > 0 && t('size', { size: formats.bytes(bytes.sent) }),
        counts.failed > 0 && importWords('failures', { count: counts.failed }),
      ],
    };
  }
  const timeLeft = (minutes: number): string => {
    if (minutes < 1) return t('underMinute');
    return minutes < 120
      ? t('minutesLeft', { count: Math.round(minutes) })
      : t('hoursLeft', { hours: Math.round(minutes / 60) });
  };
  return {
    headline: t('uploaded', {
      done: counts.imported,
      total: counts.imported + counts.sending + counts.new + counts.unexamined,
    }),
    details: [
      fileWords('bytes', { sent: formats.bytes(bytes.sent), total: formats.bytes(bytes.total) }),
      view.waitsFor ? t(`waitsFor.${view.waitsFor}`) : secondsLeft !== null && timeLeft(secondsLeft / 60),
    ],
    percent: bytes.total > 0 ? (100 * bytes.sent) / bytes.total : 100,
  };
}

/** Where the pictures and their words have gone. */
function Outcome({ view: { gallery, captionsToConfirm, captionWriteId } }: { view: ImportView }): ReactNode {
  const t = useRunStrings();
  const article = gallery?.article;
  return (
    <>
      {article && (
        <Notice
          color={article.isDraft ? 'indigo' : 'teal'}
          text={t(article.isDraft ? 'inDraft' : 'inArticle', { title: article.title })}
        >
          <SiteLink href={gallery.link}>{t('openArticle')}</SiteLink>
        </Notice>
      )}
      {captionsToConfirm > 0 && (
        <Notice text={t('toConfirm')}>
          <Button component={Link} href={`/approvals/${captionWriteId}`} variant="default" size="compact-xs">
            {t('reviewWords')}
          </Button>
        </Notice>
      )}
    </>
  );
}

/** An import from its start onwards. */
export function Run({ view, badge }: { view: ImportView; badge: ReactNode }): ReactNode {
  const t = useRunStrings();
  const importWords = useImportStrings();
  const [list, setList] = useState<ListName>('all');
  const retry = useMutation(api.imports.retry.mutationOptions());
  const { headline, details, percent } = useStanding(view);
  const { left } = undoCounts(view);
  const isRunning = view.state === 'running';
  return (
    <Stack gap="xs" flex="1 0 auto">
      <Card>
        <Stack gap="sm">
          <Group justify="space-between">
            <Stack gap={2}>
              <Group gap="xs">
                <Title order={2}>{headline}</Title>
                {view.state !== 'undone' && badge}
              </Group>
              <Text size="sm" c="dimmed">
                {details?.filter(Boolean).join(' · ')}
              </Text>
            </Stack>
            <RunActions view={view} />
          </Group>
          {percent !== undefined && (
            <Progress
              aria-label={importWords('progress')}
              value={percent}
              color={isRunning || view.state === 'undone' ? undefined : 'gray.6'}
            />
          )}
          {isRunning && (
            <Text size="xs" c="dimmed">
              {t('walkAway')}
            </Text>
          )}
        </Stack>
      </Card>
      {view.state !== 'undone' && <Outcome view={view} />}
      {view.state !== 'undone' && (
        <Notices view={view} onList={setList} onWebSize={() => retry.mutate({ id: view.id, webSize: 'oversized' })} />
      )}
      <TwinsNotice view={view} onShow={() => setList('suspectedTwins')} />
      {left > 0 && (
        <Notice text={t('undoTrouble', { count: left })}>
          <Button component={Link} href={`/history/${view.undoWriteId}`} variant="default" size="compact-xs">
            {t('seeWhy')}
          </Button>
        </Notice>
      )}
      <FileLists view={view} list={list} onList={setList} />
    </Stack>
  );
}
