import { initTRPC, type TRPCError } from '@trpc/server';
import { z } from 'zod';
import { Problem, toProblem } from '../common/problem.ts';
import { invalidInput } from '../common/input/validate.ts';
import type { Core } from '../core.ts';
import type { Channel } from '../writes/model/change.ts';

export interface ApiContext {
  core: Core;
  channel: Channel;
}

export function problemOf(error: TRPCError): Problem {
  if (error.cause instanceof z.ZodError) return invalidInput(error.cause, 'The request');
  return error.code === 'INTERNAL_SERVER_ERROR'
    ? toProblem(error.cause ?? error)
    : new Problem('bad_request', error.message);
}

const trpc = initTRPC.context<ApiContext>().create({
  isDev: false,
  errorFormatter({ shape, error }) {
    const problem = problemOf(error).toJSON();
    const httpStatus =
      error.cause instanceof Problem || error.cause instanceof z.ZodError ? 400 : shape.data.httpStatus;
    return { ...shape, message: problem.error, data: { ...shape.data, httpStatus, problem } };
  },
});

export const { router, procedure } = trpc;

export const id = z.int().positive();
export const namedSite = z.object({ site: z.string() });
