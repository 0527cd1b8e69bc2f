const STORAGE_KEY = 'paneldesk-secret';

/**
 * Out of the address, where it could be copied or bookmarked, into storage that only this port can read. Every tab
 * shares it, since a review's link opens a new one; it is void once the server stops.
 */
function takeFromAddress(route: string): boolean {
  const handed = new URLSearchParams(location.hash.slice(1)).get('secret');
  if (!handed) return false;
  localStorage.setItem(STORAGE_KEY, handed);
  history.replaceState(null, '', route);
  return true;
}

takeFromAddress('#/');
// Pasting a fresh address into an open tab changes only the hash, which loads nothing.
addEventListener('hashchange', ({ oldURL }) => {
  if (takeFromAddress(/#\/review\/\d+$/.exec(oldURL)?.[0] ?? '#/')) location.reload();
});
addEventListener('storage', ({ key, newValue }) => {
  if (key === STORAGE_KEY && newValue !== secret) location.reload();
});

export const secret = localStorage.getItem(STORAGE_KEY);
