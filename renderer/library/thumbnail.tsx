import { Box } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import IconFile from '@tabler/icons-react/icons/IconFile';
import IconMovie from '@tabler/icons-react/icons/IconMovie';
import IconMusic from '@tabler/icons-react/icons/IconMusic';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import { useQuery } from '@tanstack/react-query';
import PQueue from 'p-queue';
import type { ReactNode } from 'react';
import type { RecordId } from '../../server/sites/panel.ts';
import { client } from '../api/client.ts';
import classes from './library.module.css';

const ICONS: Record<string, Icon> = { image: IconPhoto, video: IconMovie, audio: IconMusic };
const KEPT_MS = 30_000;

/** A browser has six connections to a server, and pictures from a slow site must not hold up a search. */
const fetching = new PQueue({ concurrency: 3 });

/** A file on a site, or one that was prepared here. */
type Source = { siteId: number; id: RecordId } | { sha256: string };

interface ThumbnailProps {
  source: Source | undefined;
  /** The first part of its media type, such as `image`. */
  kind: string | undefined;
  /** A small square, a cell's whole room, or the uncropped picture of a detail view. */
  size: 'row' | 'tile' | 'whole';
}

function fetchThumbnail(source: Source): Promise<string | null> {
  return 'sha256' in source ? client.library.stagedThumbnail.query(source) : client.library.thumbnail.query(source);
}

export function Thumbnail({ source, kind = '', size }: ThumbnailProps): ReactNode {
  const { data } = useQuery({
    queryKey: ['thumbnail', source],
    enabled: source !== undefined && kind === 'image',
    // One that is scrolled out of sight leaves the queue, but one that has begun keeps its place until it ends.
    queryFn: ({ signal }) => fetching.add(async () => (signal.aborted ? null : fetchThumbnail(source!))),
    staleTime: ({ state }) => (state.data ? Infinity : 0),
    gcTime: KEPT_MS,
  });
  const Symbol = ICONS[kind] ?? IconFile;
  return (
    <Box
      className={classes.thumbnail}
      data-whole={size === 'whole' || undefined}
      {...{ row: { w: 42, h: 42 }, tile: {}, whole: { h: data ? 300 : 120 } }[size]}
    >
      {data ? <img src={data} alt="" /> : <Symbol size={size === 'row' ? 20 : 36} stroke={1.3} aria-hidden />}
    </Box>
  );
}
