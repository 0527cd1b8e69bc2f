import { Button, Checkbox, Fieldset, Group, SimpleGrid, Stack, Switch, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Agent } from '../../server/agents/agent.ts';
import type { Outputs } from '../api/client.ts';
import { useAgentStrings } from './strings.ts';
import { useToolName } from './tool-names.ts';

type Tool = Outputs['agents']['tools'][number];
type Powers = Pick<Agent, 'mode' | 'allowedTools' | 'sql'>;

const GROUPS = ['read', 'write', 'note', 'sql'] as const;

function groupOf({ effect, needsSql }: Tool): (typeof GROUPS)[number] {
  if (needsSql) return 'sql';
  return effect === 'add' || effect === 'change' ? 'write' : effect;
}

interface ToolChoiceProps {
  tools: Tool[];
  powers: Powers;
  /** `narrows` where a tool that writes is taken away. */
  onChange: (changes: Partial<Powers>, narrows?: boolean) => void;
}

export function ToolChoice({ tools, powers: { mode, allowedTools, sql }, onChange }: ToolChoiceProps): ReactNode {
  const t = useAgentStrings();
  const toolName = useToolName();
  const isBarred = (tool: Tool): boolean => (tool.needsSql ? !sql : groupOf(tool) === 'write' && mode === 'read_only');
  const isListed = (tool: Tool): boolean => allowedTools?.includes(tool.name) ?? true;
  const isTicked = (tool: Tool): boolean => isListed(tool) && !isBarred(tool);
  const namesOf = (test: (tool: Tool) => boolean): string[] => tools.filter(test).map(({ name }) => name);
  const tick = (changed: Tool, ticked: boolean): void => {
    const isKept = (tool: Tool): boolean => (tool === changed ? ticked : isListed(tool));
    // With nothing left ticked on the screen, no barred tool may stay behind and come to life later.
    const kept = tools.some((tool) => isKept(tool) && !isBarred(tool)) ? namesOf(isKept) : [];
    onChange({ allowedTools: kept }, !ticked && groupOf(changed) === 'write');
  };
  const grantSql = (granted: boolean): void =>
    onChange({
      sql: granted,
      allowedTools: allowedTools && namesOf((tool) => (tool.needsSql ? granted : isListed(tool))),
    });
  const hasSql = tools.some((tool) => tool.needsSql);
  const isNone = !tools.some(isTicked);

  return (
    <Stack gap="sm">
      <Group gap={4} align="flex-start">
        <Stack gap={2} flex={1}>
          <Title order={3} fz="sm">
            {t('tools')}
          </Title>
          <Text component="output" size="xs" c={isNone ? 'var(--mantine-color-error)' : 'dimmed'}>
            {t(isNone ? 'toolsNone' : allowedTools ? 'toolsSome' : 'toolsAll')}
          </Text>
        </Stack>
        <Button variant="default" size="compact-xs" onClick={() => onChange({ allowedTools: null })}>
          {t('allowAll')}
        </Button>
        <Button variant="default" size="compact-xs" onClick={() => onChange({ allowedTools: [] }, true)}>
          {t('allowNone')}
        </Button>
      </Group>
      {GROUPS.map((group) => (
        <Fieldset key={group} legend={t(`group.${group}`)} bg="transparent" pt="xs" pb="md">
          <Stack gap="sm">
            {group === 'sql' && (
              <Switch
                label={t('sql')}
                description={t(hasSql ? 'sqlHint' : 'sqlUnavailable')}
                disabled={!hasSql && !sql}
                checked={sql}
                onChange={({ target }) => grantSql(target.checked)}
              />
            )}
            {(group !== 'sql' || (sql && hasSql)) && (
              <SimpleGrid cols={2} verticalSpacing="xs">
                {tools
                  .filter((tool) => groupOf(tool) === group)
                  .map((tool) => (
                    <Checkbox
                      key={tool.name}
                      label={<bdi title={tool.name}>{toolName(tool.name)}</bdi>}
                      description={toolName(tool.name) === tool.name && <bdi>{tool.description.slice(0, 160)}</bdi>}
                      disabled={isBarred(tool)}
                      checked={isTicked(tool)}
                      onChange={({ target }) => tick(tool, target.checked)}
                    />
                  ))}
              </SimpleGrid>
            )}
          </Stack>
        </Fieldset>
      ))}
    </Stack>
  );
}
