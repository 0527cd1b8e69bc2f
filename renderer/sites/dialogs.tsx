import { Checkbox } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { notifyCaution, notifyDone } from '../components/notify.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { useSitesStrings } from './strings.ts';

interface DialogProps {
  site: string;
  onClose: () => void;
}

export function RemoveSite({ site, onClose }: DialogProps): ReactNode {
  const t = useSitesStrings();
  // Asked afresh: writes come and go without any news about the site.
  const sites = useQuery(api.sites.list.queryOptions());
  const count = sites.data?.find(({ name }) => name === site)?.openWrites ?? 0;
  const [discardWrites, setDiscardWrites] = useState(false);
  const remove = useMutation(
    api.sites.remove.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess: ({ loginKept }) =>
        loginKept ? notifyCaution(t('removedLoginKept', { site })) : notifyDone(t('removed', { site })),
      onError: () => sites.refetch(),
    }),
  );
  return (
    <Confirm
      opened
      danger
      title={t('removeTitle', { site })}
      confirmLabel={t('remove')}
      loading={remove.isPending}
      disabled={count > 0 && !discardWrites}
      onConfirm={() => remove.mutate({ site, discardWrites })}
      onClose={onClose}
    >
      <div>{t('removeAdvice')}</div>
      {count > 0 && (
        <Checkbox
          label={t('discard', { count })}
          checked={discardWrites}
          onChange={({ target }) => setDiscardWrites(target.checked)}
        />
      )}
      <ProblemAlert error={remove.error} />
    </Confirm>
  );
}

export function RefreshPanels({ site, probes, onClose }: DialogProps & { probes: boolean }): ReactNode {
  const t = useSitesStrings();
  const refresh = useMutation(
    api.sites.refreshPanels.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ panels }) {
        notifyDone(t('refreshed', { count: panels }));
        onClose();
      },
    }),
  );
  return (
    <Confirm
      opened
      title={t('refresh')}
      confirmLabel={t('refresh')}
      loading={refresh.isPending}
      onConfirm={() => refresh.mutate({ site })}
      onClose={onClose}
    >
      <div>
        {t('refreshAdvice')} {probes && t('refreshProbes')}
      </div>
      <ProblemAlert error={refresh.error} />
    </Confirm>
  );
}
