import { Button } from '@mantine/core';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import type { ReactNode } from 'react';
import { isWebAddress } from '../components/web-address.ts';

export function SiteLink({ href, children }: { href: string | undefined; children: string }): ReactNode {
  if (!isWebAddress(href)) return null;
  return (
    <Button
      component="a"
      href={href}
      target="_blank"
      rel="noreferrer"
      variant="default"
      size="xs"
      flex="none"
      leftSection={<IconExternalLink size={14} className="mirrored" />}
    >
      {children}
    </Button>
  );
}
