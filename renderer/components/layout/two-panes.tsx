import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Name } from '../name.tsx';
import classes from './two-panes.module.css';

export function RowLink(props: { href: string; isCurrent: boolean; children: ReactNode }): ReactNode {
  return (
    <Link href={props.href} className={classes.rowLink} aria-current={props.isCurrent || undefined}>
      {props.children}
    </Link>
  );
}

export function RowText({ title, detail, strong }: { title: string; detail: ReactNode; strong?: boolean }): ReactNode {
  return (
    <>
      <Text component="div" fz={strong ? 13 : 'sm'} fw={strong ? 650 : 500}>
        <Name className={classes.clipped} title={title}>
          {title}
        </Name>
      </Text>
      <Text component="div" size="xs" c="dimmed" truncate>
        {detail}
      </Text>
    </>
  );
}

interface DetailProps {
  label: string;
  head: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The open item: its heading and buttons stay put while the rest scrolls. */
export function Detail({ label, head, footer, children }: DetailProps): ReactNode {
  return (
    <>
      <div className={classes.detailHead}>{head}</div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard must be able to scroll it */}
      <section className={classes.scroller} aria-label={label} tabIndex={0}>
        <div className={classes.body}>{children}</div>
      </section>
      {footer && <div className={classes.footer}>{footer}</div>}
    </>
  );
}
