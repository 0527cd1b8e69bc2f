import { Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { api, client } from '../api/client.ts';
import { useFormats } from '../i18n/format.ts';
import { Notice } from './notices.tsx';
import { useNoticeStrings } from './notice-strings.ts';

/** A twin can arrive after its import has ended, so the site is asked again each time that the result is opened. */
export function TwinsNotice({ view, onShow }: { view: ImportView; onShow: () => void }): ReactNode {
  const { id, state, suspectedTwins } = view;
  const t = useNoticeStrings();
  const formats = useFormats();
  const [, navigate] = useLocation();
  useQuery({
    queryKey: ['twins', id],
    queryFn: () => client.imports.lookForTwins.mutate({ id }),
    enabled: state === 'finished' || state === 'cancelled',
    gcTime: 0,
  });
  const removal = useMutation(
    api.imports.queueTwinRemoval.mutationOptions({
      onSuccess: ({ writeId }) => writeId && navigate(`/approvals/${writeId}`),
    }),
  );
  if (suspectedTwins === 0) return null;
  const inUse = removal.data?.inUse ?? [];
  return (
    <Notice
      text={inUse.length > 0 ? t('twinsInUse', { names: formats.list(inUse) }) : t('twins', { count: suspectedTwins })}
    >
      <Button variant="default" size="compact-xs" onClick={onShow}>
        {t('show')}
      </Button>
      <Button
        variant="default"
        size="compact-xs"
        loading={removal.isPending}
        onClick={() => removal.mutate({ id, reason: t('twinsReason') })}
      >
        {t('removeTwins')}
      </Button>
    </Notice>
  );
}
