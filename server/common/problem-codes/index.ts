import type { AgentsCodes } from './agents.ts';
import type { AppCodes } from './app.ts';
import type { ClientsCodes } from './clients.ts';
import type { ConnectionCodes } from './connection.ts';
import type { DatabaseCodes } from './database.ts';
import type { MediaCodes } from './media.ts';
import type { MirrorCodes } from './mirror.ts';
import type { PlanningCodes } from './planning.ts';
import type { ReviewCodes } from './review.ts';
import type { SendingCodes } from './sending.ts';
import type { TextCodes } from './text.ts';
import type { ToolsCodes } from './tools.ts';
import type { WizzoCodes } from './wizzo.ts';
import type { WordPressCodes } from './wordpress.ts';

type Area =
  | AgentsCodes
  | AppCodes
  | ClientsCodes
  | ConnectionCodes
  | DatabaseCodes
  | MediaCodes
  | MirrorCodes
  | PlanningCodes
  | ReviewCodes
  | SendingCodes
  | TextCodes
  | ToolsCodes
  | WizzoCodes
  | WordPressCodes;

/** A person may meet these on a screen, so each needs a sentence in `renderer/i18n/problems`. */
export type TranslatedCode = Area['translated'];

/** The others go only to an agent or a terminal, or are raised before there is a screen. */
export type ProblemCode = TranslatedCode | Area['englishOnly'];
