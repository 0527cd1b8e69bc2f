import { Badge, Button } from '@mantine/core';
import IconCheck from '@tabler/icons-react/icons/IconCheck';
import IconX from '@tabler/icons-react/icons/IconX';
import type { ComponentProps, ReactNode } from 'react';
import type { FileView } from '../../../server/media/imports/progress.ts';
import { useLibraryStrings } from '../../library/strings.ts';
import { Picture } from '../file-row.tsx';
import { useFileStrings } from '../file-strings.ts';
import { useFileWords } from '../file-words.ts';
import { useLightTableStrings } from './strings.ts';
import classes from './table.module.css';
import type { Table } from './use-table.ts';
import { WordsField } from './words-field.tsx';

const PARTS_IN_PLACE = ['description', 'alt', 'copyright'] as const;

interface TileProps extends Pick<Table, 'caption' | 'include'> {
  file: FileView;
  isSelected: boolean;
  siteKeepsAlt: boolean;
  /** For the picture, by which the file is selected, dragged and moved. */
  handle: ComponentProps<'button'>;
  onOpen: () => void;
}

export function Tile({ file, isSelected, siteKeepsAlt, handle, caption, include, onOpen }: TileProps): ReactNode {
  const t = useLightTableStrings();
  const fileWords = useFileStrings();
  const words = useLibraryStrings();
  const { status: standing, reason } = useFileWords()(file);
  const { id, name, status, sameAs, isHeldBack, problem, mimeType } = file;
  const takesWords = status !== 'skipped' && status !== 'failed' && !sameAs;
  const lacksAlt = siteKeepsAlt && status === 'new' && mimeType?.startsWith('image/') === true;
  const isWarning = problem !== undefined && problem.code !== 'left_out';
  return (
    <div className={classes.tile} data-selected={isSelected || undefined} data-out={!takesWords || undefined}>
      <button type="button" className={classes.picture} aria-label={name} aria-pressed={isSelected} {...handle}>
        <Picture file={file} size="tile" />
        <span className={classes.check}>{isSelected && <IconCheck size={14} stroke={3} aria-hidden />}</span>
      </button>
      {(status !== 'new' || isWarning) && (
        <span className={classes.standing}>
          <Badge color={status === 'failed' ? 'red' : isWarning && file.sha256 ? 'orange' : 'gray'} px={7}>
            {problem?.code === 'needs_web_size' ? fileWords('list.tooLarge') : standing}
          </Badge>
        </span>
      )}
      <div className={classes.heading}>
        <button
          type="button"
          className={classes.name}
          title={name}
          aria-label={t('detailsOf', { name })}
          onClick={onOpen}
        >
          <bdi className={classes.clipped}>{name.split('/').at(-1)}</bdi>
        </button>
        {status !== 'skipped' && (
          <button
            type="button"
            className={classes.leaveOut}
            title={t('leaveOut')}
            aria-label={t('partOf', { part: t('leaveOut'), name })}
            onClick={() => include([id], false)}
          >
            <IconX size={15} aria-hidden />
          </button>
        )}
      </div>
      {takesWords ? (
        PARTS_IN_PLACE.map((part) => (
          <WordsField
            key={part}
            label={t('partOf', { part: words(`part.${part}`), name })}
            placeholder={part === 'alt' && lacksAlt ? t('altMissing') : words(`part.${part}`)}
            value={file.caption[part] ?? ''}
            lines={part === 'description' ? 2 : 1}
            isMissing={part === 'alt' && lacksAlt}
            onSave={(text) => caption([id], { [part]: text })}
          />
        ))
      ) : (
        <p className={classes.reason} title={reason}>
          {reason}
        </p>
      )}
      {isHeldBack && (
        <Button variant="default" size="compact-xs" mt="auto" flex="none" onClick={() => include([id], true)}>
          {t('include')}
        </Button>
      )}
    </div>
  );
}
