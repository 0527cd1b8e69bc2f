import { Alert, Anchor, Button, Group, Stack, Text } from '@mantine/core';
import IconEye from '@tabler/icons-react/icons/IconEye';
import IconEyeOff from '@tabler/icons-react/icons/IconEyeOff';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Visibility } from '../../server/api/writes/pages.ts';
import { api, type Outputs } from '../api/client.ts';
import { Name } from '../components/name.tsx';
import { notifyDone } from '../components/notify.tsx';
import { usePageStrings } from './strings.ts';

interface UnseenProps {
  writeId: number;
  title: string;
  visibility: Visibility;
  children?: ReactNode;
}

function Unseen({
  writeId,
  title,
  visibility: { unseen, isLooking, sampled, total },
  children,
}: UnseenProps): ReactNode {
  const t = usePageStrings();
  const onSuccess = (now: Visibility | null): void =>
    now ? notifyDone(t(now.visible ? 'nowVisible' : 'stillUnseen')) : undefined;
  const again = useMutation(api.pages.lookAgain.mutationOptions({ onSuccess }));
  return (
    <Alert color="orange" role="note" icon={<IconEyeOff />} title={title} py="xs">
      <Stack gap={6}>
        {[...Map.groupBy(unseen, ({ cause }) => cause!)].map(([cause, pages]) => (
          <div key={cause}>
            {t(`cause.${cause}`)}
            {pages.map((page) => (
              <Anchor
                key={page.change}
                href={page.address}
                target="_blank"
                rel="noreferrer"
                inherit
                display="block"
                underline="always"
                c="inherit"
              >
                <Name>{page.title || t('untitled')}</Name>
              </Anchor>
            ))}
          </div>
        ))}
        {sampled < total && <div>{t('sample', { sampled, total })}</div>}
        {isLooking && <div>{t('looking')}</div>}
        <Group gap="xs">
          <Button
            size="xs"
            variant="default"
            loading={again.isPending}
            onClick={() => again.mutate({ write: writeId })}
          >
            {t('lookAgain')}
          </Button>
          {children}
        </Group>
      </Stack>
    </Alert>
  );
}

/** What a visitor got on the write's public pages. Nothing, where there is nothing to see. */
export function WriteVisibility({ writeId }: { writeId: number }): ReactNode {
  const t = usePageStrings();
  const visibility = useQuery(api.pages.visibility.queryOptions({ write: writeId })).data;
  if (!visibility) return null;
  if (!visibility.visible) return <Unseen writeId={writeId} title={t('unseen')} visibility={visibility} />;
  const { sampled, total } = visibility;
  return (
    <Group gap={6} wrap="nowrap" c="dimmed">
      <IconEye size={16} aria-hidden />
      <Text size="sm">
        {t('visible')} {sampled < total && t('sample', { sampled, total })}
      </Text>
    </Group>
  );
}

export function UnseenNotice({ write }: { write: Outputs['pages']['unseen'][number] }): ReactNode {
  const t = usePageStrings();
  const dismiss = useMutation(api.pages.dismiss.mutationOptions());
  return (
    <Unseen writeId={write.id} title={t('unseenOn', { site: write.site })} visibility={write}>
      <Button size="xs" variant="default" component={Link} href={`/history/${write.id}`}>
        {t('openWrite')}
      </Button>
      <Button size="xs" variant="default" onClick={() => dismiss.mutate({ writes: [write.id] })}>
        {t('dismiss')}
      </Button>
    </Unseen>
  );
}
