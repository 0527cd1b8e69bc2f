const STORAGE_KEY = 'paneldesk-secret';

/**
 * Out of the address, where it could be copied or bookmarked, into storage that only this tab and port can read.
 * No other tab may share it: an agent that has a browser can open a review's link.
 */
function takeFromAddress(route: string): boolean {
  const handed = new URLSearchParams(location.hash.slice(1)).get('secret');
  if (!handed) return false;
  sessionStorage.setItem(STORAGE_KEY, handed);
  history.replaceState(null, '', route);
  return true;
}

takeFromAddress('#/');
// Pasting a fresh address into an open tab changes only the hash, which loads nothing.
addEventListener('hashchange', ({ oldURL }) => {
  if (takeFromAddress(/#\/review\/\d+$/.exec(oldURL)?.[0] ?? '#/')) location.reload();
});

export const secret = sessionStorage.getItem(STORAGE_KEY);
