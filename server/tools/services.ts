import type { Activity } from '../agents/activity.ts';
import type { Inbox } from '../agents/inbox.ts';
import type { Leases } from '../agents/leases.ts';
import type { Media } from '../media/media.ts';
import type { Secrets } from '../store/secrets.ts';
import type { Settings } from '../store/settings.ts';
import type { RoadServices } from '../writes/parts.ts';
import type { WriteRoad } from '../writes/road.ts';

/** Everything that tools and entry points work with. */
export interface Services extends RoadServices {
  home: string;
  secrets: Secrets;
  settings: Settings;
  leases: Leases;
  inbox: Inbox;
  activity: Activity;
  writes: WriteRoad;
  media: Media;
}
