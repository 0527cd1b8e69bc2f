import type { Request, Response } from 'express';
import type { Json } from '../common/json.ts';

type OpenCall = { key: string; controller: AbortController };

function keyOf(agentId: number, request: Request, id: Json | undefined): string {
  return JSON.stringify([agentId, request.get('paneldesk-run'), id]);
}

/** The requests that are still unanswered, so that their senders can cancel them. */
export class OpenCalls {
  readonly #calls = new Set<OpenCall>();

  /** The signal aborts on {@link cancel}, or if the request is closed before its answer. */
  open(agentId: number, request: Request, response: Response, id: Json | undefined): AbortSignal {
    const call = { key: keyOf(agentId, request, id), controller: new AbortController() };
    const close = (): void => {
      this.#calls.delete(call);
      if (!response.writableEnded) call.controller.abort();
    };
    this.#calls.add(call);
    if (response.closed) close();
    else response.once('close', close);
    return call.controller.signal;
  }

  /** Clients that share a token may share an id. All are then stopped, and the others are told so. */
  cancel(agentId: number, request: Request, id: Json | undefined): void {
    const key = keyOf(agentId, request, id);
    for (const call of this.#calls) if (call.key === key) call.controller.abort();
  }
}
