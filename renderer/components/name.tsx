import { type ComponentProps, Fragment, type ReactNode } from 'react';
import { directionOfName } from '../i18n/direction.ts';

interface NameProps extends ComponentProps<'bdi'> {
  children: string;
  draw?: (text: string) => ReactNode;
}

/** A title or a phrase from a site or an agent, in its own direction. An arrow in it points from the old to the new. */
export function Name({ children, draw = String, ...rest }: NameProps): ReactNode {
  const dir = directionOfName(children);
  const sides = children.split(' → ');
  if (sides.length === 1)
    return (
      <bdi dir={dir} {...rest}>
        {draw(children)}
      </bdi>
    );
  return (
    <bdi dir={dir === 'rtl' ? dir : 'ltr'} {...rest}>
      {sides.map((side, index) => (
        <Fragment key={index}>
          {index > 0 && (dir === 'rtl' ? ' ← ' : ' → ')}
          <bdi dir={directionOfName(side)}>{draw(side)}</bdi>
        </Fragment>
      ))}
    </bdi>
  );
}
