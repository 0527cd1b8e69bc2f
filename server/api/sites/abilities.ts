import { z } from 'zod';
import { unknownName } from '../../common/input/suggest.ts';
import { abilitiesOf, setAbilityOpen } from '../../sites/registry/abilities.ts';
import { namedSite, procedure, router } from '../trpc.ts';

export const abilitiesRouter = router({
  list: procedure.input(namedSite).query(({ ctx: { core }, input }) => abilitiesOf(core.sites.named(input.site))),

  setOpen: procedure
    .input(namedSite.extend({ name: z.string(), isOpen: z.boolean() }))
    .mutation(({ ctx: { core }, input }) => {
      const connection = core.sites.named(input.site);
      const names = abilitiesOf(connection).map(({ name }) => name);
      if (!names.includes(input.name)) throw unknownName('tool', input.name, names);
      setAbilityOpen(connection, input.name, input.isOpen);
    }),
});
