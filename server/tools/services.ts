import type { Activity } from '../agents/activity.ts';
import type { Inbox } from '../agents/inbox.ts';
import type { Leases } from '../agents/leases.ts';
import type { UnreadFields } from '../agents/unread-fields.ts';
import type { Media } from '../media/media.ts';
import type { Pages } from '../pages/pages.ts';
import type { Secrets } from '../store/secrets.ts';
import type { Settings } from '../store/settings.ts';
import type { WriteServices } from '../writes/context.ts';
import type { WritePipeline } from '../writes/pipeline.ts';
import type { LongResults } from './long-results/long-results.ts';

/** Everything that tools and entry points work with. */
export interface Services extends WriteServices {
  home: string;
  secrets: Secrets;
  settings: Settings;
  leases: Leases;
  inbox: Inbox;
  activity: Activity;
  writes: WritePipeline;
  media: Media;
  pages: Pages;
  unreadFields: UnreadFields;
  longResults: LongResults;
}
