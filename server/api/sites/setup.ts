import { z } from 'zod';
import { freeName, startOf } from '../../common/text.ts';
import type { Core } from '../../core.ts';
import { crossesNetworkUnencrypted } from '../../sites/http/site-http.ts';
import { discoverSite, type FoundSite } from '../../sites/registry/discover.ts';
import { siteFile } from '../../sites/registry/drivers.ts';
import { authorisePage } from '../../sites/wordpress/login/authorisation.ts';
import { authorisationsOf } from './authorised.ts';
import { procedure, router } from '../trpc.ts';

/** Leaves room for a number within the longest name that a site may have. */
const SUGGESTED_NAME_LENGTH = 50;

const place = z.object({ url: z.url({ protocol: /^https?$/ }), allowPlainHttp: z.boolean().optional() });

const placeOf = (url: string): string => url.replace(/^https?:\/\/(www\.)?/, '');

function suggestName(core: Core, { title, url }: FoundSite): string {
  const wanted = startOf(title?.trim() || new URL(url).hostname.replace(/^www\./, ''), SUGGESTED_NAME_LENGTH).trim();
  return freeName(
    (suffix) => wanted + suffix,
    ' ',
    (name) => core.sites.find(name) !== undefined,
  );
}

export const setupRouter = router({
  discover: procedure.input(z.object({ address: z.string() })).mutation(async ({ ctx: { core }, input }) => {
    const found = await discoverSite(input.address);
    const same = core.sites.list().find(({ url }) => placeOf(url) === placeOf(found.url));
    const twin = same && { id: same.id, name: same.name };
    return {
      ...found,
      name: suggestName(core, found),
      unencrypted: crossesNetworkUnencrypted(new URL(found.url)),
      twin,
    };
  }),

  /** Answers a link for the system browser, which comes back to this server at `port` if there is an `id`. */
  authorise: procedure
    .input(place.extend({ port: z.int().min(1).max(65_535) }))
    .mutation(({ ctx: { core }, input: { port, ...site } }) => authorisationsOf(core).begin(site, port)),

  authorisation: procedure
    .input(z.object({ id: z.string() }))
    .query(({ ctx: { core }, input }) => authorisationsOf(core).stateOf(input.id)),

  /** Revokes a login that will not be saved: one approved in the browser, or the pasted one in a site `file`. */
  abandon: procedure
    .input(z.object({ id: z.string().optional(), file: z.unknown().optional() }))
    .mutation(async ({ ctx: { core }, input }) => {
      if (input.id) await authorisationsOf(core).abandon(input.id);
      const { data: file } = siteFile.safeParse(input.file);
      // A password that was mistyped has nothing to revoke.
      if (file) await core.sites.revokeLogin(file).catch(() => undefined);
    }),

  /** The same page of WordPress, showing the password instead of sending it. */
  passwordPage: procedure.input(place).mutation(async ({ input }) => ({ link: (await authorisePage(input.url)).href })),

  /** Windows has no variable that tells. */
  hasSshAgent: procedure.query(() => Boolean(process.env.SSH_AUTH_SOCK)),
});
