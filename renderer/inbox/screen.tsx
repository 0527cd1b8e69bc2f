import { Avatar, Badge, Button, Card, Group, Stack, Text } from '@mantine/core';
import IconChecks from '@tabler/icons-react/icons/IconChecks';
import IconInbox from '@tabler/icons-react/icons/IconInbox';
import IconRobot from '@tabler/icons-react/icons/IconRobot';
import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Message } from '../../server/agents/inbox.ts';
import { api } from '../api/client.ts';
import { LoadMore } from '../components/lists/load-more.tsx';
import { Page } from '../components/layout/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import { WrittenText } from '../components/written-text.tsx';
import { UnseenNotice } from '../page/visibility.tsx';
import { useInboxStrings } from './strings.ts';

function MessageCard({ message }: { message: Message }): ReactNode {
  const t = useInboxStrings();
  const isNew = message.readAt === null;
  return (
    <Card component="article" padding="md">
      <Group align="flex-start" wrap="nowrap" gap="sm">
        <Avatar color={isNew ? 'indigo' : 'gray'} size={36}>
          <IconRobot size={20} stroke={1.6} aria-hidden />
        </Avatar>
        <Stack gap={6} flex={1} miw={0}>
          <Group gap="xs">
            <Text size="sm" fw={650} truncate>
              <bdi>{message.agent}</bdi>
            </Text>
            <Text size="xs" c="dimmed" flex="1 0 auto">
              <bdi>{message.site}</bdi> · <Time at={message.createdAt} />
            </Text>
            {isNew && <Badge>{t('new')}</Badge>}
          </Group>
          <WrittenText>{message.text}</WrittenText>
        </Stack>
      </Group>
    </Card>
  );
}

export default function InboxScreen(): ReactNode {
  const t = useInboxStrings();
  const query = useInfiniteQuery(api.inbox.list.infiniteQueryOptions({}, { getNextPageParam: ({ next }) => next }));
  const markRead = useMutation(api.inbox.markRead.mutationOptions());
  const messages = query.data?.pages.flatMap((page) => page.messages) ?? [];
  const unseen = useQuery(api.pages.unseen.queryOptions()).data ?? [];
  const newestUnread = messages.find(({ readAt }) => readAt === null);
  const actions = newestUnread && (
    <Button
      variant="default"
      leftSection={<IconChecks size={16} />}
      onClick={() => markRead.mutate({ upTo: newestUnread.id })}
    >
      {t('markRead')}
    </Button>
  );
  return (
    <Page title={t('title')} description={t('description')} actions={actions} width="narrow">
      <Loaded query={query}>
        {() =>
          messages.length + unseen.length === 0 ? (
            <Empty icon={IconInbox} title={t('emptyTitle')} description={t('emptyAdvice')} />
          ) : (
            <Stack gap="xs">
              {unseen.map((write) => (
                <UnseenNotice key={write.id} write={write} />
              ))}
              {messages.map((message) => (
                <MessageCard key={message.id} message={message} />
              ))}
              <LoadMore query={query} />
            </Stack>
          )
        }
      </Loaded>
    </Page>
  );
}
