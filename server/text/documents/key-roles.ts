import { wordSet } from '../../common/text.ts';
import type { Role } from '../role.ts';
import { isAddress } from './addresses.ts';

/** A key is judged by its last word: `button_text` holds words, and `text_color` does not. */
const WORDED = wordSet(
  'title subtitle heading subheading headline text label caption description desc content alt placeholder ' +
    'message excerpt summary quote citation question answer body tagline tooltip paragraph job phone tel',
);
const ADDRESSED = wordSet('url uri href src link permalink poster email');
const MARKED_UP = wordSet('editor html shortcode');
const TECHNICAL = wordSet(
  'class classes type kind mode slug anchor theme area service orientation rel target destination tag align ' +
    'alignment color colour gradient size family weight position layout style skin view icon library animation unit ' +
    'width height top right bottom left margin padding gap radius opacity ratio level columns order orderby direction ' +
    'effect transform decoration repeat display variant template format source version status key selector font ' +
    'typography shape speed duration delay index lock locale lang x y',
);
/** These make a key a switch or a matter of looks: `show_title`, `justifyContent`. */
const SWITCHES = wordSet('show hide is has enable disable use justify align flex');
/** Nothing under these keys is words. */
const TECHNICAL_GROUPS = wordSet('style styles layout metadata query lock __globals__ __dynamic__ classes');
const DEVICES = wordSet('mobile tablet laptop desktop widescreen extra');
/** Values that are a setting under any key. */
const SETTING =
  /^(?:yes|no|on|off|true|false|none|default|auto|inherit|custom|h[1-6]|#[\da-fA-F]{3,8})$|^(?:var|rgba?)[(:]/;

const FILE_HOLDERS = wordSet('image cover video audio file gallery media-text playlist');
const FILE_KEYS = wordSet('id ids mediaId include');
const RECORD_LINKS = wordSet('navigation-link navigation-submenu');

/** A key is read again for each item of its list. */
const MAX_KEY_LENGTH = 80;

export interface DataPlace {
  /** The keys that lead to the value, its own last. */
  keys: string[];
  siblings: Set<string>;
  within: string | undefined;
  /** The role of the data as a whole. */
  whole?: Role;
}

function wordsOf(key: string): string[] {
  const words = key
    .slice(-MAX_KEY_LENGTH)
    .replace(/(class|tag|font|icon|colou?r)[_-]?(?:names?|value|list)$/i, '$1')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.filter((word) => word !== '' && !DEVICES.has(word));
}

/** Errs towards no: lists of classes, CSS values and names of settings have spaces too. */
function isEvidentlyWords(text: string): boolean {
  const start = text.slice(0, 400);
  if (/<(?:p|h[1-6]|li|a|strong|em|b|br|img|div|span)[\s/>]/i.test(start)) return true;
  if (/[{}=_\\]|\w\(/.test(start)) return false;
  return /(?![a-z])\p{L}{2}/iu.test(start) || /\p{Lu}\p{Ll}+[,:]? \S|\p{L}[.!?](?: |$)/u.test(start);
}

function roleOfId({ keys, siblings, within = '' }: DataPlace): Role | undefined {
  const key = keys.at(-1) ?? '';
  if (key === 'id' && siblings.has('elType')) return 'identifier';
  if (keys.length === 1 && (key === 'ref' || (key === 'id' && RECORD_LINKS.has(within)))) return 'record';
  if (keys.length === 1 && FILE_KEYS.has(key) && FILE_HOLDERS.has(within)) return 'file';
  const isBesideAddress = keys.length > 1 && siblings.has('url') && !siblings.has('is_external');
  return key.toLowerCase() === 'id' && isBesideAddress ? 'file' : undefined;
}

/** What a value in a layout, a block's settings or a shortcode holds. `style` is CSS, whose addresses are parts. */
export function roleInData(place: DataPlace, text: string, isText: boolean): Role | 'style' | undefined {
  const { keys, whole } = place;
  const key = keys.at(-1) ?? '';
  if (whole === 'identifier' || whole === 'choice' || whole === 'money') return whole;
  if ((whole === 'file' || whole === 'record') && keys.length <= 1 && /^(id)?$/i.test(key)) return whole;
  if (!isText && !/\d/.test(text)) return 'choice';
  if (isText && keys.length === 0 && (whole === 'prose' || whole === 'address')) return whole;
  if (/^(?:https?:)?\/\/|^(?:tel|mailto):/i.test(text) && isAddress(text)) return 'address';

  const words = wordsOf(key);
  const last = words.at(-1) ?? '';
  if (last === 'css' || (last === 'style' && text.includes('url('))) return 'style';
  if (key === '_id') return 'identifier';
  if (last === 'id' || last === 'ids' || last === 'ref' || last === 'include') return roleOfId(place);
  const isSwitch = words.length > 1 && words.some((word) => SWITCHES.has(word));
  if (TECHNICAL.has(last) || (isSwitch && !(WORDED.has(last) && isEvidentlyWords(text)))) {
    // A picture is often kept by its id under such a key as `icon` or `source`.
    return /^(icon|source|template)$/.test(last) && /^\d+$/.test(text) ? undefined : 'identifier';
  }
  if (key.startsWith('_') || keys.slice(0, -1).some((outer) => TECHNICAL_GROUPS.has(outer)))
    return /^\d+$/.test(text) ? undefined : 'identifier';
  if (!isText) return undefined;
  if (SETTING.test(text)) return 'choice';
  if (ADDRESSED.has(last)) return /[./:@#]|\d-\d/.test(text) ? 'address' : undefined;
  if (MARKED_UP.has(last)) return 'document';
  return WORDED.has(last) || isEvidentlyWords(text) ? 'prose' : undefined;
}
