import { Text, UnstyledButton } from '@mantine/core';
import IconChevronDown from '@tabler/icons-react/icons/IconChevronDown';
import IconChevronRight from '@tabler/icons-react/icons/IconChevronRight';
import { type ReactNode, useState } from 'react';

interface FoldProps {
  label: string;
  /** What is worth knowing of it while it is closed. */
  summary?: string;
  children: ReactNode;
}

/** What few people need, behind one line. It is not drawn, and loads nothing, until it is opened. */
export function Fold({ label, summary, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const Chevron = isOpen ? IconChevronDown : IconChevronRight;
  return (
    <div>
      <UnstyledButton
        display="inline-flex"
        py={2}
        fz="sm"
        fw={500}
        style={{ alignItems: 'center', gap: 6 }}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Chevron size={16} className="mirrored" aria-hidden />
        {label}
      </UnstyledButton>
      {summary && (
        <Text span size="xs" c="dimmed" ms="xs" style={{ verticalAlign: 3 }}>
          {summary}
        </Text>
      )}
      {isOpen && <div style={{ marginTop: 8 }}>{children}</div>}
    </div>
  );
}
