/** A ref for a step that replaces the one before, which would leave the keyboard nowhere. */
export function focusOnArrival(element: HTMLElement | null): void {
  element?.focus();
}
