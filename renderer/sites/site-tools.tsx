import { Group, Switch, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Section } from '../components/layout/section.tsx';
import type { Site } from './site-card.tsx';
import classes from './sites.module.css';
import { useSitesStrings } from './strings.ts';

export function SiteTools({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  const mark = useMutation(api.sites.markReadOnly.mutationOptions({ onSuccess: () => reload(['sites']) }));
  return (
    <Section title={t('tools')} hint={t('toolsAdvice')}>
      <ul className={classes.rows}>
        {site.tools.map(({ name, description, readOnly, readOnlyBySite }) => (
          <Group component="li" key={name} wrap="nowrap" justify="space-between" gap="lg">
            <div>
              <bdi className={classes.name}>{name}</bdi>
              <Text size="xs" c="dimmed" lineClamp={3}>
                <bdi>{description}</bdi>
              </Text>
            </div>
            <Switch
              flex="none"
              labelPosition="left"
              label={t(readOnlyBySite ? 'readOnlyBySite' : 'readOnly')}
              styles={readOnlyBySite ? { label: { color: 'var(--mantine-color-dimmed)' } } : undefined}
              aria-label={`${name}: ${t('readOnly')}`}
              checked={readOnly}
              disabled={readOnlyBySite}
              onChange={({ target }) => mark.mutate({ site: site.name, tool: name, readOnly: target.checked })}
            />
          </Group>
        ))}
      </ul>
    </Section>
  );
}
