/** The site's own address, from whatever page of it was pasted. */
export function homeAddress(typed: string): string {
  const { origin, pathname } = new URL(typed);
  return origin + pathname.replace(/\/(wp-admin|wp-json|wp-login\.php|index\.php)(\/.*)?$/, '').replace(/\/+$/, '');
}
