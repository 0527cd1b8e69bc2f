import express, { type Router } from 'express';
import { SECOND } from '../../common/time.ts';
import { showInDesktopApp } from '../../host/desktop-app.ts';

const PAUSE_BETWEEN_STARTS = 2 * SECOND;

/**
 * For a browser that has followed a review's link and holds no secret. It needs none, since all that it can do is
 * bring up the app's window, and it is told nothing about the write.
 */
export function reviewLinkEndpoint(home: string): Router {
  let last = { at: -Infinity, writeId: 0, opened: Promise.resolve(false) };
  return express.Router().post(/^\/show-review\/([1-9]\d{0,14})$/, async (request, response) => {
    const writeId = Number(request.params[0]);
    if (performance.now() - last.at > PAUSE_BETWEEN_STARTS)
      last = { at: performance.now(), writeId, opened: showInDesktopApp(home, writeId) };
    if (last.writeId === writeId) response.json({ opened: await last.opened });
    else response.json({ retryIn: PAUSE_BETWEEN_STARTS });
  });
}
