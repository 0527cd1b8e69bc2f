import { Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, type Outputs } from '../api/client.ts';
import { Loaded } from '../components/states.tsx';
import { useLanguage } from '../i18n/language.ts';
import classes from './content.module.css';
import { useContentStrings } from './strings.ts';

type Count = Outputs['content']['counts'][number];

function CheckCount({ check, count, obstacle, unchecked, isChecking }: Count & { isChecking: boolean }): ReactNode {
  const t = useContentStrings();
  const language = useLanguage();
  const isAwaited = isChecking && (obstacle === 'needs_site' || obstacle === 'not_read');
  const instead = isAwaited ? 'checking' : obstacle ? 'notChecked' : 'none';
  const face = (
    <>
      <Text fz={count > 0 ? 26 : 'md'} lh="34px" fw={650} c={count > 0 ? undefined : 'dimmed'}>
        {count > 0 ? count.toLocaleString(language) : t(instead)}
      </Text>
      <Title order={3} fz="sm">
        {t(check)}
      </Title>
      <Text size="xs" c="dimmed" mt={2}>
        {t(obstacle && !isAwaited ? obstacle : `${check}.about`)}{' '}
        {unchecked ? t('unchecked', { count: unchecked }) : ''}
      </Text>
    </>
  );
  return count > 0 ? (
    <Link href={`/content/${check}`} className={classes.check}>
      {face}
    </Link>
  ) : (
    <div className={classes.check}>{face}</div>
  );
}

export function CheckCounts({ siteId, isChecking }: { siteId: number; isChecking: boolean }): ReactNode {
  const t = useContentStrings();
  const query = useQuery(api.content.counts.queryOptions({ siteId }));
  return (
    <Stack component="section" gap="xs" aria-label={t('attention')}>
      <Title order={2} fz="md">
        {t('attention')}
      </Title>
      <Loaded query={query}>
        {(counts) => (
          <div className={classes.checks}>
            {counts.map((count) => (
              <CheckCount key={count.check} {...count} isChecking={isChecking || query.isFetching} />
            ))}
          </div>
        )}
      </Loaded>
    </Stack>
  );
}
