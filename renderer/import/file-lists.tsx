import { Box, Button, Card, Group, Text, UnstyledButton } from '@mantine/core';
import IconFiles from '@tabler/icons-react/icons/IconFiles';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Note } from '../../server/media/imports/journal/notes.ts';
import type { FileView, ImportView } from '../../server/media/imports/progress.ts';
import { api, type Inputs, type Outputs } from '../api/client.ts';
import { ItemDialog } from '../components/item-dialog.tsx';
import { LoadMore } from '../components/lists/load-more.tsx';
import { Empty, Loaded, ProblemText } from '../components/states.tsx';
import { RowText } from '../components/layout/two-panes.tsx';
import { VirtualList } from '../components/lists/virtual-list.tsx';
import { useFormats } from '../i18n/format.ts';
import { SiteLink } from '../library/site-link.tsx';
import { FileDetails, FileRow } from './file-row.tsx';
import classes from './import.module.css';
import { useFileStrings } from './file-strings.ts';
import { useImportStrings } from './strings.ts';
import { LightTable } from './table/light-table.tsx';

type Filter = Omit<Inputs['imports']['files'], 'id'>;
type NoteList = keyof Outputs['imports']['notes'];

const FILTERS = {
  all: {},
  table: { onTable: true },
  new: { statuses: ['new'] },
  waiting: { statuses: ['waiting', 'prepared', 'new', 'sending'] },
  withoutAlt: { withoutAlt: true },
  imported: { statuses: ['imported'] },
  removed: { statuses: ['imported'], removed: true },
  stayed: { statuses: ['imported'], removed: false },
  duplicates: { statuses: ['duplicate'] },
  skipped: { statuses: ['skipped'] },
  failed: { statuses: ['failed'] },
  tooLarge: { problemCode: 'needs_web_size' },
  damaged: { problemCode: 'looks_damaged' },
  svg: { problemCode: 'svg_held_back' },
  unread_sheets: { problemCode: 'unread_sheet' },
  lackSizes: { problemCode: 'sizes_missing' },
  withoutRow: {
    withoutRow: true,
    statuses: ['waiting', 'prepared', 'new', 'sending', 'imported', 'duplicate', 'failed'],
  },
} satisfies Record<string, Filter>;

export type ListName = keyof typeof FILTERS | NoteList;

function sizesOf(view: ImportView): [ListName, number][] {
  const { counts, table, heldBack } = view;
  const isUndone = view.state === 'undone';
  return [
    table ? ['table', table.files] : ['all', counts.total],
    view.state === 'draft' ? ['new', counts.new] : ['waiting', counts.unexamined + counts.new + counts.sending],
    ['withoutAlt', table?.withoutAlt ?? 0],
    ['imported', isUndone ? 0 : counts.imported],
    ['removed', isUndone ? view.removed : 0],
    ['stayed', isUndone ? counts.imported - view.removed : 0],
    ['duplicates', counts.duplicates],
    ['skipped', counts.skipped],
    ['failed', counts.failed],
    ['tooLarge', view.needWebSize],
    ['damaged', heldBack.damaged],
    ['svg', heldBack.svg],
    ['unread_sheets', heldBack.unread_sheets],
    ['lackSizes', view.lackSizes],
    ['suspectedTwins', view.suspectedTwins],
    ['withoutRow', view.filesWithoutRow],
    ['unmatchedRows', view.unmatchedRows],
    ['placed', isUndone ? 0 : view.placed],
    ['notPlaced', view.notPlaced],
  ];
}

function Files({ view, filter }: { view: ImportView; filter: Filter }): ReactNode {
  const t = useFileStrings();
  const importWords = useImportStrings();
  const [opened, setOpened] = useState<FileView>();
  const query = useInfiniteQuery(
    api.imports.files.infiniteQueryOptions(
      { id: view.id, ...filter },
      { getNextPageParam: ({ nextCursor }) => nextCursor, gcTime: 0 },
    ),
  );
  const rows = query.data?.pages.flatMap(({ files }) => files.map((file) => ({ key: String(file.id), file }))) ?? [];
  return (
    <>
      <Loaded query={query}>
        {() =>
          rows.length === 0 ? (
            <Empty icon={IconFiles} title={t('emptyList')} />
          ) : (
            <VirtualList
              label={importWords('files', { count: rows.length })}
              items={rows}
              footer={<LoadMore query={query} />}
            >
              {({ file }) => <FileRow file={file} isUndone={view.state === 'undone'} onOpen={() => setOpened(file)} />}
            </VirtualList>
          )
        }
      </Loaded>
      <ItemDialog item={opened} title={({ name }) => name} onClose={() => setOpened(undefined)}>
        {(file) => <FileDetails file={file} />}
      </ItemDialog>
    </>
  );
}

function Notes({ id, list }: { id: number; list: NoteList }): ReactNode {
  const t = useFileStrings();
  const [opened, setOpened] = useState<Note>();
  const query = useQuery(api.imports.notes.queryOptions({ id }, { gcTime: 0 }));
  const titleOf = ({ file, place, row }: Note): string => place ?? (file || t('rowNumber', { row }));
  const detailOf = ({ problem, file }: Note): ReactNode =>
    problem ? <ProblemText error={problem} /> : <bdi>{file}</bdi>;
  return (
    <>
      <Loaded query={query}>
        {(notes) => (
          <VirtualList label={t(`list.${list}`)} items={notes[list].map((note, at) => ({ key: String(at), note }))}>
            {({ note }) => (
              <div className={classes.row}>
                <UnstyledButton flex={1} miw={0} ta="start" onClick={() => setOpened(note)}>
                  <RowText title={titleOf(note)} detail={detailOf(note)} />
                </UnstyledButton>
                <SiteLink href={note.link}>{t('openRecord')}</SiteLink>
              </div>
            )}
          </VirtualList>
        )}
      </Loaded>
      <ItemDialog item={opened} size="md" title={titleOf} onClose={() => setOpened(undefined)}>
        {(note) => <Text size="sm">{detailOf(note)}</Text>}
      </ItemDialog>
    </>
  );
}

interface FileListsProps {
  view: ImportView;
  list: ListName;
  onList: (list: ListName) => void;
}

export function FileLists({ view, list, onList }: FileListsProps): ReactNode {
  const t = useFileStrings();
  const formats = useFormats();
  return (
    <Card padding={0} flex="1 1 0px" mih={view.table ? 420 : 240}>
      <Group
        component="fieldset"
        aria-label={t('which')}
        gap={2}
        m={0}
        p={8}
        style={{ border: 0, borderBottom: '1px solid var(--line)' }}
      >
        {sizesOf(view)
          .filter(([name, size]) => size > 0 || name === list || name === 'all' || name === 'table')
          .map(([name, size]) => (
            <Button
              key={name}
              size="compact-sm"
              fz={13}
              h={30}
              px={10}
              aria-pressed={name === list}
              variant={name === list ? 'light' : 'subtle'}
              color={name === 'failed' || name === 'notPlaced' ? 'red' : name === list ? undefined : 'gray'}
              onClick={() => onList(name)}
            >
              {t(`list.${name}`)}{' '}
              <Box component="span" ms={6} fw={400}>
                {formats.number(size)}
              </Box>
            </Button>
          ))}
      </Group>
      {list === 'unmatchedRows' || list === 'placed' || list === 'notPlaced' || list === 'suspectedTwins' ? (
        <Notes key={list} id={view.id} list={list} />
      ) : view.table ? (
        <LightTable key={list} view={view} filter={FILTERS[list]} />
      ) : (
        <Files key={`${list} ${view.removed}`} view={view} filter={FILTERS[list]} />
      )}
    </Card>
  );
}
