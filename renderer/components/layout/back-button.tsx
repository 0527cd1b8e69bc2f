import { Button } from '@mantine/core';
import IconArrowLeft from '@tabler/icons-react/icons/IconArrowLeft';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

export function BackButton({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <Button
      component={Link}
      href={href}
      variant="default"
      leftSection={<IconArrowLeft size={16} className="mirrored" />}
    >
      {children}
    </Button>
  );
}
