import { useRoute } from 'wouter';

/** The number in an address such as `#/history/12`. */
export function useOpenedId(screen: string): number | undefined {
  return Number(useRoute<{ id: string }>(`/${screen}/:id`)[1]?.id) || undefined;
}
