import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, type Inputs, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Confirm } from '../components/confirm.tsx';
import { useAgentStrings } from './strings.ts';

export type ListedAgent = Outputs['agents']['list'][number];
export type PowerChanges = Omit<Inputs['agents']['update'], 'agent'>;

interface Powers {
  /** With what is on its way to the server. */
  agent: ListedAgent;
  /** `narrows` where it takes a way of writing away. */
  change: (changes: PowerChanges, narrows?: boolean) => void;
  question: ReactNode;
}

/** Each choice holds at once. Only one that ends approval, or would reject waiting changes, is asked about first. */
export function usePowers(agent: ListedAgent): Powers {
  const t = useAgentStrings();
  const [asked, setAsked] = useState<{ changes: PowerChanges; count: number }>();
  const [isAsking, setAsking] = useState(false);
  const [sent, setSent] = useState<PowerChanges>();
  const update = useMutation(
    api.agents.update.mutationOptions({ scope: { id: `agent ${agent.id}` }, onSettled: () => reload(['agents']) }),
  );

  function apply(changes: PowerChanges): void {
    setAsking(false);
    setSent({ ...sent, ...changes });
    update.mutate({ agent: agent.id, ...changes }, { onSettled: () => setSent(undefined) });
  }

  function change(changes: PowerChanges, narrows = false): void {
    const count = narrows ? agent.unsentWrites : 0;
    if (count === 0 && changes.mode !== 'auto') return apply(changes);
    setAsked({ changes, count });
    setAsking(true);
  }

  const kind = asked?.changes.mode ?? 'tools';
  const question = (
    <Confirm
      danger
      opened={isAsking}
      title={t(kind === 'auto' ? 'autoTitle' : 'narrowTitle', { name: agent.name })}
      confirmLabel={t(kind === 'tools' ? 'takeAway' : `mode.${kind}`)}
      onConfirm={() => asked && apply(asked.changes)}
      onClose={() => setAsking(false)}
    >
      {kind === 'auto'
        ? t('modeHint.auto')
        : t(kind === 'tools' ? 'narrowing' : 'revokeUnsent', { count: asked?.count })}
    </Confirm>
  );
  return { agent: { ...agent, allowedTools: agent.toolNames, ...sent } as ListedAgent, change, question };
}
