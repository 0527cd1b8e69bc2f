import { Badge, Button, Checkbox, Group, Switch, Text, UnstyledButton } from '@mantine/core';
import IconChevronDown from '@tabler/icons-react/icons/IconChevronDown';
import IconChevronRight from '@tabler/icons-react/icons/IconChevronRight';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Inputs, type Outputs } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { SearchField } from '../components/lists/search-field.tsx';
import { Section } from '../components/layout/section.tsx';
import { Loaded } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import classes from './sites.module.css';
import { useSitesStrings } from './strings.ts';

type Table = Outputs['database']['tables'][number];
type Choice = Omit<Inputs['database']['setAccess'], 'site'>;

const PAGE_SIZE = 100;

function TableRow({
  table,
  onChoose,
}: {
  table: Table;
  onChoose: (choice: Choice, isRisky: boolean) => void;
}): ReactNode {
  const t = useSitesStrings();
  const [isOpen, setOpen] = useState(false);
  const closedColumns = table.columns.filter(({ closed }) => closed).length;
  const Chevron = isOpen ? IconChevronDown : IconChevronRight;
  return (
    <li>
      <Group wrap="nowrap" gap="xs">
        <UnstyledButton className={classes.opener} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Chevron size={16} className="mirrored" aria-hidden />
          <bdi className={classes.name}>{table.name}</bdi>
        </UnstyledButton>
        {table.closed && <Badge color="orange">{t(`closed.${table.reason ?? 'admin'}`)}</Badge>}
        {!table.closed && closedColumns > 0 && (
          <Badge color="gray">{t('closedColumns', { count: closedColumns })}</Badge>
        )}
        <Switch
          aria-label={t('mayRead', { name: table.name })}
          checked={!table.closed}
          disabled={table.reason === 'reads_closed'}
          onChange={() => onChoose({ table: table.name, closed: !table.closed }, table.closed && table.closedByDefault)}
        />
      </Group>
      {isOpen && (
        <div className={classes.columns}>
          {table.columns.map(({ name, closed, closedByDefault }) => (
            <Checkbox
              key={name}
              size="xs"
              label={<bdi className={classes.name}>{name}</bdi>}
              checked={!closed && !table.closed}
              disabled={table.closed}
              onChange={() => onChoose({ table: table.name, column: name, closed: !closed }, closed && closedByDefault)}
            />
          ))}
        </div>
      )}
    </li>
  );
}

/** Which tables and columns agents may read. */
export function Tables({ site }: { site: string }): ReactNode {
  const t = useSitesStrings();
  const common = useCommonStrings();
  const query = useQuery(api.database.tables.queryOptions({ site }));
  const setAccess = useMutation(api.database.setAccess.mutationOptions({ onSuccess: () => query.refetch() }));
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [risky, setRisky] = useState<Choice>();
  const apply = (choice: Choice): void =>
    setAccess.mutate({ site, ...choice }, { onSettled: () => setRisky(undefined) });

  return (
    <Section title={t('tables')} hint={t('tablesAdvice')}>
      <Loaded query={query}>
        {(tables) => {
          const matches = tables.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
          return (
            <>
              <SearchField label={t('findTable')} value={search} onChange={setSearch} />
              <ul className={classes.rows}>
                {matches.slice(0, limit).map((table) => (
                  <TableRow
                    key={table.name}
                    table={table}
                    onChoose={(choice, isRisky) => (isRisky ? setRisky : apply)(choice)}
                  />
                ))}
              </ul>
              {matches.length === 0 && (
                <Text size="sm" c="dimmed" ta="center" py="md">
                  {t('noTables')}
                </Text>
              )}
              {matches.length > limit && (
                <Button variant="subtle" onClick={() => setLimit(limit + PAGE_SIZE)}>
                  {common('showMore')}
                </Button>
              )}
            </>
          );
        }}
      </Loaded>
      {risky && (
        <Confirm
          opened
          danger
          title={t('openTitle', { name: risky.column ?? risky.table })}
          confirmLabel={t('openAnyway')}
          loading={setAccess.isPending}
          onConfirm={() => apply(risky)}
          onClose={() => setRisky(undefined)}
        >
          <div>{t('openAdvice')}</div>
        </Confirm>
      )}
    </Section>
  );
}
