import type { ComponentProps, ReactNode } from 'react';
import { directionOfName } from '../i18n/direction.ts';

/** A title or a phrase from a site or an agent, in its own direction. */
export function Name({ children, ...rest }: ComponentProps<'bdi'> & { children: string }): ReactNode {
  return (
    <bdi dir={directionOfName(children)} {...rest}>
      {children}
    </bdi>
  );
}
