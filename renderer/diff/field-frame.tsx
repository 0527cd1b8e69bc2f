import type { ReactNode } from 'react';
import classes from './diff.module.css';

export interface FrameProps {
  label: string;
  /** Controls beside the label. */
  actions?: ReactNode;
  note?: ReactNode;
}

export function FieldFrame({ label, actions, note, children }: FrameProps & { children: ReactNode }): ReactNode {
  return (
    <fieldset className={classes.field} aria-label={label}>
      <div className={classes.fieldHead}>
        <bdi>{label}</bdi>
        <span className={classes.fieldActions}>{actions}</span>
      </div>
      {note && <div className={classes.note}>{note}</div>}
      {children}
    </fieldset>
  );
}
