import { Box } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import IconFile from '@tabler/icons-react/icons/IconFile';
import IconMovie from '@tabler/icons-react/icons/IconMovie';
import IconMusic from '@tabler/icons-react/icons/IconMusic';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import type { ReactNode } from 'react';
import { type PictureSource, useThumbnail } from '../api/thumbnails.ts';
import classes from './library.module.css';

const ICONS: Record<string, Icon> = { image: IconPhoto, video: IconMovie, audio: IconMusic };

interface ThumbnailProps {
  source: PictureSource | undefined;
  /** The first part of its media type, such as `image`. */
  kind: string | undefined;
  /** A small square, a cell's whole room, or the uncropped picture of a detail view. */
  size: 'row' | 'tile' | 'small' | 'whole';
}

export function Thumbnail({ source, kind = '', size }: ThumbnailProps): ReactNode {
  const { data } = useThumbnail(kind === 'image' ? source : undefined);
  const Symbol = ICONS[kind] ?? IconFile;
  return (
    <Box
      className={classes.thumbnail}
      data-whole={size === 'whole' || size === 'small' || undefined}
      {...{ row: { w: 42, h: 42 }, tile: {}, small: { h: 120 }, whole: { h: data ? 'min(300px, 36vh)' : 120 } }[size]}
    >
      {data ? <img src={data} alt="" /> : <Symbol size={size === 'row' ? 20 : 36} stroke={1.3} aria-hidden />}
    </Box>
  );
}
