import { z } from 'zod';
import { READ_MORE } from '../../agents/agent.ts';
import { count, textOrNumber } from '../inputs.ts';
import { defineTool } from '../tool.ts';

export const readMore = defineTool({
  name: READ_MORE,
  description: 'Gives another page of a long_result.',
  effect: 'read',
  input: z.strictObject({ result: textOrNumber(z.string().max(100)), page: count(1, 1_000_000) }),
  run: ({ result, page }, { services, agent }) => services.longResults.page(agent.id, result, page),
});
