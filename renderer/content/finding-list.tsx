import { Box, Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import IconArrowLeft from '@tabler/icons-react/icons/IconArrowLeft';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { CheckName } from '../../server/mirror/audit/findings.ts';
import { api } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import type { ChosenSite } from '../components/site-choice.tsx';
import { Loaded } from '../components/states.tsx';
import { withLetters } from '../diff/values.ts';
import { labelOfKey } from '../i18n/labels.ts';
import { useLanguage } from '../i18n/language.ts';
import classes from './content.module.css';
import { ItemRow } from './item-row.tsx';
import { useContentStrings } from './strings.ts';

const A_PAGE = 100;

function Prompt({ text }: { text: string }): ReactNode {
  const t = useContentStrings();
  return (
    <Paper withBorder p="sm">
      <Group wrap="nowrap">
        <Box flex={1}>
          <Text size="sm" fw={600}>
            {t('promptTitle')}
          </Text>
          <Text fz={13} c="dimmed">
            {text}
          </Text>
        </Box>
        <CopyTextButton value={text} label={t('copyPrompt')} />
      </Group>
    </Paper>
  );
}

export function FindingList({ site, check }: { site: ChosenSite; check: CheckName }): ReactNode {
  const t = useContentStrings();
  const language = useLanguage();
  const [limit, setLimit] = useState(A_PAGE);
  const query = useQuery(
    api.content.findings.queryOptions({ siteId: site.id, check, limit }, { placeholderData: keepPreviousData }),
  );
  return (
    <Loaded query={query}>
      {({ findings, count, obstacle, panels, unchecked }) => (
        <Stack component="section" gap="xs" aria-label={t(check)}>
          <Group justify="space-between" wrap="nowrap" align="flex-start">
            <div>
              <Title order={2} fz="md">
                {t(check)} · {obstacle ? t('notChecked') : count > 0 ? count.toLocaleString(language) : t('none')}
              </Title>
              <Text fz={13} c="dimmed">
                {t(obstacle ?? `${check}.about`)}{' '}
                {panels && t('inSections', { sections: panels.map(labelOfKey).join(', ') })}{' '}
                {unchecked ? t('unchecked', { count: unchecked }) : ''}
              </Text>
            </div>
            <Button
              component={Link}
              href="/content"
              variant="subtle"
              size="compact-sm"
              flex="none"
              leftSection={<IconArrowLeft size={16} className="mirrored" />}
            >
              {t('back')}
            </Button>
          </Group>
          {count > 0 && (
            <>
              <Prompt text={t(`${check}.prompt`, { site: site.name })} />
              <ul className={classes.list}>
                {findings.map(({ panel, id, title, field, address, link }) => (
                  <ItemRow key={[panel, id, field, address].join(' ')} title={title} link={link}>
                    <bdi>{panel ? labelOfKey(panel) : t('file')}</bdi>
                    {panel && address && ' · '}
                    {panel && address && <bdi dir="ltr">{withLetters(address)}</bdi>}
                  </ItemRow>
                ))}
              </ul>
            </>
          )}
          {count > findings.length && (
            <Button variant="subtle" loading={query.isPlaceholderData} onClick={() => setLimit(limit + A_PAGE)}>
              {t('more')}
            </Button>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
