import { Group, UnstyledButton } from '@mantine/core';
import IconChevronDown from '@tabler/icons-react/icons/IconChevronDown';
import IconChevronUp from '@tabler/icons-react/icons/IconChevronUp';
import { type ReactNode, useState } from 'react';

/** Details that few readers need. They are not drawn until they are asked for. */
export function Folded({ label, inset, children }: { label: string; inset?: boolean; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const Chevron = isOpen ? IconChevronUp : IconChevronDown;
  return (
    <div>
      <UnstyledButton
        aria-expanded={isOpen}
        fz="xs"
        c="dimmed"
        py={6}
        px={inset ? 12 : 0}
        onClick={() => setOpen(!isOpen)}
      >
        <Group component="span" gap={6}>
          <Chevron size={15} aria-hidden />
          {label}
        </Group>
      </UnstyledButton>
      {isOpen && children}
    </div>
  );
}
