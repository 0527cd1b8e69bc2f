import type { ReactNode } from 'react';
import type { Outputs } from '../api/client.ts';
import { Time } from '../components/time.tsx';
import { useAgentStrings } from './strings.ts';

export type ListedAgent = Outputs['agents']['list'][number];

/** Why its token no longer works, if so. */
export function standingOf({ revokedAt, expiresAt }: ListedAgent): 'revoked' | 'expired' | undefined {
  if (revokedAt !== null) return 'revoked';
  return expiresAt !== null && expiresAt <= Date.now() ? 'expired' : undefined;
}

export function LastUse({ agent }: { agent: ListedAgent }): ReactNode {
  const t = useAgentStrings();
  return agent.lastUsedAt ? <Time at={agent.lastUsedAt} /> : t('neverUsed');
}
