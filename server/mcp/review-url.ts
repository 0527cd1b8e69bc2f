import type { JsonObject } from '../common/json.ts';

/** It holds no secret. A browser that has one shows the review, and any other hands over to the desktop app. */
export function reviewUrl(port: number, writeId: number): string {
  return `http://127.0.0.1:${port}/#/review/${writeId}`;
}

/** Added as the answer leaves, since a stored one may be repeated by a server on another port. */
export function withReviewUrl(answer: object, port: number): object {
  const { queued_for_approval: isQueued, queued_on_site: isOnSite, approval_id: id } = answer as JsonObject;
  return isQueued && !isOnSite && typeof id === 'number' ? { ...answer, review_url: reviewUrl(port, id) } : answer;
}
