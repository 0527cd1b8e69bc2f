import { useEffect } from 'react';
import { useLocation, useRoute } from 'wouter';

/** The number in an address such as `#/history/12`. */
export function useOpenedId(screen: string): number | undefined {
  return Number(useRoute<{ id: string }>(`/${screen}/:id`)[1]?.id) || undefined;
}

/** Puts `first` in the address while that names no item, so that a change in the list does not open another. */
export function useOpensFirst(screen: string, first: number | undefined): void {
  const [, navigate] = useLocation();
  const id = useOpenedId(screen) ? undefined : first;
  useEffect(() => {
    // The address may have moved on since this was drawn, and must not be pulled back.
    const [, shown, item] = location.hash.split('/');
    if (id && shown === screen && !Number(item)) navigate(`/${screen}/${id}`, { replace: true });
  }, [screen, id, navigate]);
}
