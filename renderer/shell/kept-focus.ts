import { useEffect } from 'react';

function withAncestors(element: Element | null): HTMLElement[] {
  return element instanceof HTMLElement && element !== document.body
    ? [element, ...withAncestors(element.parentElement)]
    : [];
}

/**
 * A browser drops the focus when its holder goes or is disabled, as a busy button is, and the keyboard then starts from
 * the top of the page. This hands it back once the holder can take it, or else to what the holder stood in.
 */
export function useKeptFocus(): void {
  useEffect(() => {
    let inPage: HTMLElement[] = [];
    let inDialog: HTMLElement[] = [];

    function remember({ target }: FocusEvent): void {
      const trail = withAncestors(target as Element);
      const dialogAt = trail.findIndex((element) => element.matches('[role=dialog], [role=menu]'));
      inDialog = trail.slice(0, dialogAt + 1);
      if (dialogAt < 0) inPage = trail;
    }

    /** A click on plain text takes the focus away on purpose. */
    function forget({ target }: PointerEvent): void {
      if (!(target as Element).closest('[role=dialog], [role=menu]')) [inPage, inDialog] = [[], []];
    }

    function restore(): void {
      if (document.activeElement !== document.body) return;
      const holder = [...inDialog, ...inPage].find((element) => element.isConnected);
      if (!holder || holder.matches(':disabled, [inert], [inert] *')) return;
      if (holder.tabIndex < 0 && !holder.hasAttribute('tabindex')) {
        holder.tabIndex = -1;
        holder.style.outline = 'none';
      }
      holder.focus({ preventScroll: true });
    }

    const stop = new AbortController();
    const observer = new MutationObserver(restore);
    document.addEventListener('focusin', remember, { signal: stop.signal });
    document.addEventListener('pointerdown', forget, { signal: stop.signal });
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled', 'inert'] });
    return () => {
      stop.abort();
      observer.disconnect();
    };
  }, []);
}
