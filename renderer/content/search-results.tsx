import { Button, Stack, Title } from '@mantine/core';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Outputs } from '../api/client.ts';
import { Empty, Loaded } from '../components/states.tsx';
import { directionOfName } from '../i18n/direction.ts';
import { labelled, labelOfKey } from '../i18n/labels.ts';
import classes from './content.module.css';
import { ItemRow } from './item-row.tsx';
import { useContentStrings } from './strings.ts';

const AT_FIRST = 10;
const MORE = 50;
const OPTIONS = { placeholderData: keepPreviousData, gcTime: 0, trpc: { abortOnUnmount: true } };

type Search = { siteId: number; text: string };

function Section({ first, ...search }: Search & { first: Outputs['content']['search'][number] }): ReactNode {
  const t = useContentStrings();
  const [limit, setLimit] = useState(AT_FIRST);
  const longer = useQuery(
    api.content.search.queryOptions(
      { ...search, panel: first.panel, limit },
      { ...OPTIONS, enabled: limit > AT_FIRST },
    ),
  );
  const { panel, found, hasMore } = longer.data?.[0] ?? first;
  return (
    <Stack component="section" gap={6} aria-label={labelOfKey(panel)}>
      <Title order={2} fz="md">
        {labelOfKey(panel)}
      </Title>
      <ul className={classes.list}>
        {found.map(({ id, title, link, label, lead, match, tail }) => (
          <ItemRow key={id} title={title} link={link}>
            <bdi>{labelled(label)}</bdi>
            {': '}
            <bdi dir={directionOfName(lead + match + tail)}>
              {lead}
              <mark>{match}</mark>
              {tail}
            </bdi>
          </ItemRow>
        ))}
      </ul>
      {hasMore && (
        <Button variant="subtle" loading={longer.isPlaceholderData} onClick={() => setLimit(limit + MORE)}>
          {t('more')}
        </Button>
      )}
    </Stack>
  );
}

export function SearchResults({ isWhole, ...search }: Search & { isWhole: boolean }): ReactNode {
  const t = useContentStrings();
  const query = useQuery(api.content.search.queryOptions({ ...search, limit: AT_FIRST }, OPTIONS));
  return (
    <Loaded query={query}>
      {(groups) =>
        groups.length > 0 ? (
          groups.map((group) => <Section key={`${group.panel} ${search.text}`} {...search} first={group} />)
        ) : (
          <Empty icon={IconSearch} title={t('noMatch')} description={t(isWhole ? 'noMatchAdvice' : 'noMatchYet')} />
        )
      }
    </Loaded>
  );
}
