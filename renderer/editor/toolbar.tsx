import { ActionIcon, Button, Group, TextInput } from '@mantine/core';
import IconBold from '@tabler/icons-react/icons/IconBold';
import IconItalic from '@tabler/icons-react/icons/IconItalic';
import IconLink from '@tabler/icons-react/icons/IconLink';
import type { EditorState, Transaction } from 'prosemirror-state';
import { type ReactNode, useState } from 'react';
import { focusOnArrival } from '../components/focus.ts';
import { withLetters } from '../diff/values.ts';
import classes from './editor.module.css';
import { addressFrom, linked, type LinkPlace, linkPlace, marksStyled, toggling } from './passages/styling.ts';
import { useEditorStrings } from './strings.ts';

interface ToolbarProps {
  state: EditorState;
  /** Also hands the keyboard back to the text. */
  dispatch: (transaction: Transaction) => void;
}

function LinkForm({ state, dispatch, place }: ToolbarProps & { place: LinkPlace }): ReactNode {
  const t = useEditorStrings();
  const present = withLetters((place.mark?.attrs.address as string | undefined) ?? '');
  const [typed, setTyped] = useState(present);
  const [isRefused, setRefused] = useState(false);
  function set(): void {
    const address = addressFrom(typed);
    if (typed === present) dispatch(state.tr);
    else if (address) dispatch(linked(state, place, address));
    else setRefused(true);
  }
  return (
    <>
      <TextInput
        ref={focusOnArrival}
        size="xs"
        flex={1}
        miw={160}
        styles={{ input: { direction: 'ltr', textAlign: 'left' } }}
        aria-label={t('address')}
        data-mantine-stop-propagation
        value={typed}
        error={isRefused && t('notAnAddress')}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape') dispatch(state.tr);
          if (event.key !== 'Enter') return;
          event.preventDefault();
          set();
        }}
      />
      <Button size="xs" variant="default" onClick={set}>
        {t('setLink')}
      </Button>
      {place.mark && (
        <Button size="xs" variant="subtle" onClick={() => dispatch(linked(state, place, undefined))}>
          {t('removeLink')}
        </Button>
      )}
    </>
  );
}

export function Toolbar({ state, dispatch }: ToolbarProps): ReactNode {
  const t = useEditorStrings();
  // Any move in the text closes the form, whose place would no longer be the selection.
  const [linkingIn, setLinkingIn] = useState<EditorState>();
  const place = linkPlace(state);
  const tool = (label: string, icon: ReactNode, isOn: boolean, onClick?: () => void): ReactNode => (
    <ActionIcon
      size={30}
      variant={isOn ? 'light' : 'subtle'}
      color={isOn ? undefined : 'gray'}
      title={label}
      aria-label={label}
      aria-pressed={isOn}
      disabled={!onClick}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onClick}
    >
      {icon}
    </ActionIcon>
  );
  return (
    <Group className={classes.toolbar} gap={4} align="flex-start">
      {tool(t('strong'), <IconBold size={16} />, marksStyled(state, 'strong').length > 0, () =>
        toggling('strong')(state, dispatch),
      )}
      {tool(t('em'), <IconItalic size={16} />, marksStyled(state, 'em').length > 0, () =>
        toggling('em')(state, dispatch),
      )}
      {tool(t('link'), <IconLink size={16} />, place?.mark !== undefined, place && (() => setLinkingIn(state)))}
      {place && linkingIn === state && <LinkForm state={state} dispatch={dispatch} place={place} />}
    </Group>
  );
}
