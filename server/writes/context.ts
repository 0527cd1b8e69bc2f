import type { Agents } from '../agents/agents.ts';
import type { AgentMemory } from '../agents/memory.ts';
import type { Readings } from '../agents/readings.ts';
import type { Runs } from '../agents/runs.ts';
import type { Events } from '../common/events.ts';
import type { Json, JsonObject } from '../common/json.ts';
import type { FaultLog } from '../common/log.ts';
import type { Mirrors } from '../mirror/mirrors.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { SiteDirectory } from '../sites/registry/directory.ts';
import type { FileStore } from '../store/file-store.ts';
import type { Store } from '../store/store.ts';
import type { Simulations } from './plan/simulations.ts';
import type { WriteStore } from './store/write-store.ts';

export type LocalCall = (input: JsonObject, connection: Connection) => Promise<Json | undefined>;

export interface WriteServices {
  store: Store;
  events: Events;
  log: FaultLog;
  files: FileStore;
  sites: SiteDirectory;
  mirrors: Mirrors;
  agents: Agents;
  runs: Runs;
  readings: Readings;
  memory: AgentMemory;
}

/** What each stage of the write pipeline works with. */
export interface WriteContext extends WriteServices {
  writes: WriteStore;
  simulations: Simulations;
  localCalls: Map<string, LocalCall>;
  onUploadProgress(changeId: number, sentBytes: number): void;
}
