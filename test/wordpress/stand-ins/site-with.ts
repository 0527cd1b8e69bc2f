import { beforeAll } from 'vitest';
import { type Login, useSiteAs } from '../../plugins/plugin-site.ts';
import type { WordPress } from '../../support/wordpress.ts';

/** Answers a hook that gives one `describe` Paneldesk on that WordPress, while these plugins' sources run on it. */
export function sitesOn(wp: () => WordPress) {
  return function useSiteWith(login: Login, ...sources: string[]) {
    beforeAll(() => {
      const removals = sources.map((source) => wp().addPlugin(source));
      return () => removals.forEach((remove) => remove());
    });
    return useSiteAs(login, () => wp().siteFile());
  };
}
