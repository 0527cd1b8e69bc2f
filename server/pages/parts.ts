import type { Settings } from '../store/settings.ts';
import type { WriteServices } from '../writes/context.ts';
import type { WriteReader } from '../writes/store/write-reader.ts';

export interface PageServices extends Pick<WriteServices, 'store' | 'events' | 'log' | 'files' | 'sites' | 'mirrors'> {
  home: string;
  settings: Settings;
  writes: WriteReader;
}
