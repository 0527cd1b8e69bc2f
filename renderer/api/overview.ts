import { useQuery } from '@tanstack/react-query';
import { api, type Outputs } from './client.ts';

export type Overview = Outputs['overview'];

/** The counts and the sites' health. The shell has loaded it before any screen is shown. */
export function useOverview(): Overview | undefined {
  return useQuery(api.overview.queryOptions(undefined, { staleTime: Infinity })).data;
}
