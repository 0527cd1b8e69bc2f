import { Alert, Badge, Box, SimpleGrid, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FileStatus } from '../../server/media/imports/journal/file-list.ts';
import type { FileView } from '../../server/media/imports/progress.ts';
import { Facts } from '../components/facts.tsx';
import { Name } from '../components/name.tsx';
import { ProblemText } from '../components/states.tsx';
import { RowText } from '../components/layout/two-panes.tsx';
import { useFormats } from '../i18n/format.ts';
import { useCaptionFacts } from '../library/caption.ts';
import { useLibraryStrings } from '../library/strings.ts';
import { Thumbnail } from '../library/thumbnail.tsx';
import { useFileWords } from './file-words.ts';
import classes from './import.module.css';
import { useFileStrings } from './file-strings.ts';

const COLORS: Partial<Record<FileStatus, string>> = {
  new: 'indigo',
  sending: 'indigo',
  imported: 'teal',
  failed: 'red',
};

export function Picture({
  file: { sha256, mimeType },
  size,
}: {
  file: FileView;
  size: 'row' | 'tile' | 'whole';
}): ReactNode {
  return <Thumbnail source={sha256 ? { sha256 } : undefined} kind={mimeType?.split('/')[0]} size={size} />;
}

export function FileRow({
  file,
  isUndone,
  onOpen,
}: {
  file: FileView;
  isUndone: boolean;
  onOpen: () => void;
}): ReactNode {
  const t = useFileStrings();
  const formats = useFormats();
  const { status: standing, reason, adjustments } = useFileWords(isUndone)(file);
  const { name, status, bytes, sentBytes, caption } = file;
  const words = caption.title || caption.description;
  const gist = (
    <>
      {words && <Name>{words}</Name>}
      {words && adjustments && ' · '}
      {adjustments}
    </>
  );
  return (
    <UnstyledButton className={classes.row} onClick={onOpen}>
      <Picture file={file} size="row" />
      <Box flex={1} miw={0}>
        <RowText title={name} detail={file.problem ? <ProblemText error={file.problem} /> : reason || gist} />
      </Box>
      <Text size="xs" c="dimmed" flex="none" dir={sentBytes ? undefined : 'auto'}>
        {sentBytes
          ? t('bytes', { sent: formats.bytes(sentBytes), total: formats.bytes(bytes) })
          : bytes > 0 && formats.bytes(bytes)}
      </Text>
      <Box w={92} ta="end" flex="none" lh={1}>
        <Badge
          color={
            file.undo === 'undone' ? 'gray' : isUndone && status === 'imported' ? 'orange' : (COLORS[status] ?? 'gray')
          }
          px={7}
        >
          {standing}
        </Badge>
      </Box>
    </UnstyledButton>
  );
}

export function FileDetails({ file }: { file: FileView }): ReactNode {
  const t = useFileStrings();
  const words = useLibraryStrings();
  const formats = useFormats();
  const { reason, adjustments } = useFileWords()(file);
  const caption = useCaptionFacts(file.caption, file.notStored);
  return (
    <Stack>
      {file.sha256 && <Picture file={file} size="whole" />}
      {reason && (
        <Alert color={file.status === 'failed' ? 'red' : 'gray'}>
          {file.problem ? <ProblemText error={file.problem} /> : reason}
        </Alert>
      )}
      <SimpleGrid cols={2}>
        <Facts
          facts={[
            [t('uploadName'), file.uploadName],
            [words('size'), file.bytes > 0 && formats.bytes(file.bytes)],
            [t('adjustments'), adjustments],
            [t('sheetRow'), file.sheetRow],
            [words('id'), file.storageId],
          ]}
        />
        <Facts facts={caption} />
      </SimpleGrid>
    </Stack>
  );
}
