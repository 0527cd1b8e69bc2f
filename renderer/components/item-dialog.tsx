import { Modal } from '@mantine/core';
import { type ReactNode, useState } from 'react';

interface ItemDialogProps<Item> {
  /** The dialog is open while there is one. */
  item: Item | undefined;
  title: (item: Item) => string;
  size?: string;
  onClose: () => void;
  children: (item: Item) => ReactNode;
}

/** The details of a row. It stays mounted and keeps the last item, so that it fades out whole and hands the focus back. */
export function ItemDialog<Item>({ item, title, size = 'lg', onClose, children }: ItemDialogProps<Item>): ReactNode {
  const [last, setLast] = useState(item);
  if (item && item !== last) setLast(item);
  return (
    <Modal
      opened={item !== undefined}
      onClose={onClose}
      size={size}
      title={last && <bdi style={{ overflowWrap: 'anywhere' }}>{title(last)}</bdi>}
    >
      {last && children(last)}
    </Modal>
  );
}
