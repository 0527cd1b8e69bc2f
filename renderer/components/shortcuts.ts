import { useWindowEvent } from '@mantine/hooks';

/** A Latin layout is taken at its letters; under any other, such as Hebrew, a key means what it would in English. */
function keyOf({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return code.startsWith('Key') ? code.slice(3).toLowerCase() : key;
}

/** Single keys, at rest while the user types or a dialog is open. A key held down repeats only where `repeats`. */
export function useShortcuts(actions: Record<string, (() => void) | undefined | false>, repeats = false): void {
  useWindowEvent('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !repeats)) return;
    const isTyping = (event.target as Element).matches(
      '[contenteditable], textarea, select, input:not([type=checkbox], [type=radio])',
    );
    const action = actions[keyOf(event)];
    if (!action || isTyping || document.querySelector('[role=dialog]')) return;
    event.preventDefault();
    action();
  });
}
