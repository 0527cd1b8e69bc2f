import {
  createTheme,
  type CSSVariablesResolver,
  DEFAULT_THEME,
  type MantineColorsTuple,
  type MantineThemeOverride,
} from '@mantine/core';

const FONTS = '"Inter Variable", "Heebo Variable", system-ui, sans-serif';

/** The stock shades 8 and 9 of these colours are too light to carry white text. */
function deepened(name: string, filled: string, hovered: string): MantineColorsTuple {
  return [...DEFAULT_THEME.colors[name]!.slice(0, 8), filled, hovered] as unknown as MantineColorsTuple;
}

const colors = {
  dark: ['#e4e6eb', '#c3c7d0', '#a2a8b4', '#8b919e', '#474c58', '#2c2f38', '#23262d', '#1b1d23', '#15171b', '#101114'],
  red: deepened('red', '#c92a2a', '#a61e1e'),
  green: deepened('green', '#237a35', '#1b632a'),
  teal: deepened('teal', '#087f5b', '#066649'),
  orange: deepened('orange', '#b8440b', '#963607'),
  yellow: deepened('yellow', '#946200', '#7a5000'),
} satisfies Record<string, MantineColorsTuple>;

export function themeWith(closeLabel: string): MantineThemeOverride {
  return createTheme({
    colors,
    primaryColor: 'indigo',
    primaryShade: 8,
    defaultRadius: 'md',
    cursorType: 'pointer',
    respectReducedMotion: true,
    fontFamily: FONTS,
    fontFamilyMonospace: 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Heebo Variable", monospace',
    headings: {
      fontFamily: FONTS,
      fontWeight: '650',
      sizes: { h1: { fontSize: '1.5rem' }, h2: { fontSize: '1.125rem' }, h3: { fontSize: '0.9375rem' } },
    },
    components: {
      Alert: {
        // Paler than the stock tint, which shouts when a few stand on one screen.
        styles: { root: { backgroundColor: 'color-mix(in srgb, var(--alert-bg) 50%, var(--surface))' } },
      },
      Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 600, lts: 0 } },
      Card: { defaultProps: { withBorder: true, padding: 'lg', bg: 'var(--surface)' } },
      Modal: {
        defaultProps: { centered: true, closeButtonProps: { 'aria-label': closeLabel } },
        styles: { title: { fontWeight: 650 } },
      },
      Tooltip: { defaultProps: { openDelay: 300, fz: 'xs', events: { hover: true, focus: true, touch: false } } },
    },
  });
}

export const readableColors: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-text': '#1c1f26',
    '--mantine-color-dimmed': '#5c6370',
    '--mantine-color-placeholder': '#6f7683',
    '--mantine-color-error': colors.red[8],
  },
  dark: {
    '--mantine-color-error': colors.red[4],
    // The stock ones are all but white, so a quiet button would look like plain text.
    ...Object.fromEntries(
      ['indigo', 'red', 'teal', 'orange', 'yellow'].map((name) => [
        `--mantine-color-${name}-light-color`,
        DEFAULT_THEME.colors[name]![2],
      ]),
    ),
  },
});
