import { Button } from '@mantine/core';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import type { ReactNode } from 'react';

/** An address that a site gave, and so only if it is a web address. */
export function SiteLink({ href = '', children }: { href: string | undefined; children: string }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return null;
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
