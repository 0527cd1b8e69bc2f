import { examine } from '../doctor/examine.ts';
import { procedure, router } from './trpc.ts';

export const doctorRouter = router({
  run: procedure.mutation(({ ctx }) => examine(ctx.core)),
});
