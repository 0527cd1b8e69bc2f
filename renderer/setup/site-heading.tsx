import { Box, Group, Image, Text, ThemeIcon, Title } from '@mantine/core';
import IconBrandWordpress from '@tabler/icons-react/icons/IconBrandWordpress';
import IconLayoutDashboard from '@tabler/icons-react/icons/IconLayoutDashboard';
import type { ReactNode } from 'react';
import type { Draft } from './form/draft.ts';
import { useSetupStrings } from './strings.ts';

const SYMBOLS = { wordpress: IconBrandWordpress, wizzo: IconLayoutDashboard };

export function SiteHeading({
  kind,
  url,
  name,
  icon,
}: Pick<Draft, 'kind' | 'url'> & { name?: string; icon?: string | null }): ReactNode {
  const t = useSetupStrings();
  const Symbol = SYMBOLS[kind];
  return (
    <Group gap="sm" wrap="nowrap" miw={0}>
      {icon ? (
        <Image src={icon} alt="" w={42} h={42} radius="md" fit="contain" flex="none" />
      ) : (
        <ThemeIcon variant="light" size={42}>
          <Symbol size={24} stroke={1.5} aria-hidden />
        </ThemeIcon>
      )}
      <Box miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Title order={2}>{name ? <bdi>{name}</bdi> : t(`${kind}Site`)}</Title>
        <Text size="sm" c="dimmed">
          {name && `${t(kind)} · `}
          <bdi dir="ltr">{url}</bdi>
        </Text>
      </Box>
    </Group>
  );
}
