import { Badge, Group, Switch, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client.ts';
import { SearchField } from '../components/lists/search-field.tsx';
import { Section } from '../components/layout/section.tsx';
import { Loaded } from '../components/states.tsx';
import { defineStrings } from '../i18n/strings.ts';
import classes from './sites.module.css';

export const useAbilityStrings = defineStrings(
  'abilities',
  {
    title: 'Abilities',
    titleOf: 'Abilities of “{{site}}”',
    offered: 'What WordPress and its plugins offer',
    advice:
      'Each is closed until you open it. One that changes the site always waits for your approval, and cannot be undone. Those about orders, customers, users, plugins and settings are not offered.',
    find: 'Find an ability',
    noneFound: 'No ability was found.',
    reads: 'Only reads',
    changes: 'Changes the site',
    mayUse: 'AI apps may use {{name}}',
  },
  {
    title: 'יכולות',
    titleOf: 'היכולות של „{{site}}”',
    offered: 'מה שוורדפרס והתוספים שלו מציעים',
    advice:
      'כל יכולת סגורה עד שתפתחו אותה. יכולת שמשנה את האתר ממתינה תמיד לאישורכם, ואי אפשר לבטל את מה שעשתה. יכולות שנוגעות להזמנות, ללקוחות, למשתמשים, לתוספים ולהגדרות אינן מוצעות.',
    find: 'חיפוש יכולת',
    noneFound: 'לא נמצאה יכולת.',
    reads: 'קוראת בלבד',
    changes: 'משנה את האתר',
    mayUse: 'יישומי AI רשאים להשתמש ב-{{name}}',
  },
);

const SEARCHED_FROM = 8;

export function Abilities({ site }: { site: string }): ReactNode {
  const t = useAbilityStrings();
  const [search, setSearch] = useState('');
  const query = useQuery(api.abilities.list.queryOptions({ site }));
  const setOpen = useMutation(api.abilities.setOpen.mutationOptions({ onSettled: () => query.refetch() }));
  const wanted = search.trim().toLowerCase();
  return (
    <Section title={t('offered')} hint={t('advice')}>
      {(query.data?.length ?? 0) >= SEARCHED_FROM && (
        <SearchField label={t('find')} value={search} onChange={setSearch} />
      )}
      <Loaded query={query}>
        {(abilities) => {
          const found = abilities.filter(({ name, label, description }) =>
            `${name} ${label} ${description}`.toLowerCase().includes(wanted),
          );
          if (found.length === 0) return <Text c="dimmed">{t('noneFound')}</Text>;
          return (
            <ul className={classes.rows}>
              {found.map(({ name, label, description, readOnly, isOpen }) => (
                <Group component="li" key={name} wrap="nowrap" justify="space-between" gap="lg">
                  <div>
                    <Group gap="xs">
                      <Text size="sm" fw={550}>
                        <bdi>{label || name}</bdi>
                      </Text>
                      <Badge color={readOnly ? 'gray' : 'yellow'}>{t(readOnly ? 'reads' : 'changes')}</Badge>
                    </Group>
                    <Text size="xs" c="dimmed">
                      <bdi className={classes.name}>{name}</bdi>
                    </Text>
                    <Text size="xs" c="dimmed" lineClamp={3}>
                      <bdi>{description}</bdi>
                    </Text>
                  </div>
                  <Switch
                    flex="none"
                    aria-label={t('mayUse', { name })}
                    checked={isOpen}
                    onChange={({ target }) => setOpen.mutate({ site, name, isOpen: target.checked })}
                  />
                </Group>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Section>
  );
}
