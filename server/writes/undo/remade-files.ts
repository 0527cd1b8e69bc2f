import type { Json } from '../../common/json.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { Fields, RecordId } from '../../sites/contract/panel.ts';
import { readDocument, writeParts } from '../../text/documents/document.ts';
import type { Part } from '../../text/documents/part.ts';
import type { TextSpan } from '../../text/spans.ts';
import type { PlannedChange, RemadeFile, ShownField } from '../model/change.ts';
import { spansOf } from '../model/merge-field.ts';
import type { WriteReader } from '../store/write-reader.ts';

type Place = { id: RecordId; address?: string };

/** Where a file is now. Undefined leaves its mentions as they are. */
type Follow = (file: RemadeFile) => Place | undefined;

const ID_MARK = /(?<=\b(?:wp-image-|wp-att-|attachment_|attachment_id=))\d+\b/g;
const PATH = /(?<=(?:^|[\s,("'=])(?:(?:https?:)?\/\/[^\s/]+)?)\/(?!\/)[^\s,()"'?#<>]+/g;
/** What WordPress adds to the name of a resized copy, and the extension. */
const ENDING = /(-\d+x\d+|-scaled|-rotated)?(\.\w+)?$/;

function pathOf(address: string | undefined): string | undefined {
  return address === undefined ? undefined : URL.parse(address, 'http://site')?.pathname;
}

/** As the site spells it, since WordPress finds a picture's other sizes by comparing names. */
function speltPath(place: Place | undefined): string | undefined {
  return place?.address?.replace(/^(https?:)?\/\/[^/]+|[?#].*/g, '');
}

function spansIn({ text, role, label }: Part, files: Map<string, RemadeFile>, follow: Follow): TextSpan[] {
  const placeOf = (key: string | undefined): Place | undefined => {
    const file = files.get(key ?? '');
    return file && follow(file);
  };
  const span = ({ 0: found, index }: RegExpExecArray, now: RecordId | undefined): TextSpan[] =>
    now === undefined ? [] : [{ start: index, end: index + found.length, text: String(now) }];
  const holdsIds = role === 'file' || label === 'data-id';
  const ids = [...text.matchAll(holdsIds ? /\d+/g : ID_MARK)].flatMap((id) => span(id, placeOf(id[0])?.id));
  const paths = [...text.matchAll(PATH)].flatMap((path) => {
    const whole = speltPath(placeOf(pathOf(path[0])));
    if (whole) return span(path, whole);
    const [, size = '', extension = ''] = ENDING.exec(path[0])!;
    const original = speltPath(placeOf(pathOf(path[0].replace(ENDING, extension))));
    return span(path, original?.replace(/(\.\w+)?$/, size + extension));
  });
  const isApart = (id: TextSpan): boolean => paths.every(({ start, end }) => id.end <= start || id.start >= end);
  return [...ids.filter(isApart), ...paths].toSorted((one, other) => one.start - other.start);
}

function followed(values: Fields, shown: Record<string, ShownField>, remade: RemadeFile[], follow: Follow): Fields {
  // Of two files that had one address in turn, the earlier is meant.
  const files = new Map(
    remade
      .toReversed()
      .flatMap((file) => [[String(file.id), file] as const, [pathOf(file.address) ?? '/', file] as const]),
  );
  const inValue = (value: Json, field: ShownField | undefined): Json => {
    if (!field || !['text', 'html', 'json', 'widget'].includes(field.type)) return value;
    const document = readDocument(value, field.role ?? (field.type === 'html' ? 'document' : undefined));
    const edits = document.parts.map((part) => ({ part, spans: spansIn(part, files, follow) }));
    const needed = edits.filter(({ spans }) => spans.length > 0);
    return needed.length === 0 ? value : (writeParts(document, needed) ?? value);
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, inValue(value, shown[name])]));
}

/** Those of the files that the texts which the plan writes name, by id or by address. */
export function filesNamedIn({ after, shown }: PlannedChange, remade: RemadeFile[]): RemadeFile[] {
  const named = new Set<RemadeFile>();
  if (remade.length > 0) followed(after, shown, remade, (file) => void named.add(file));
  return [...named];
}

/** The plan with its texts naming those files as they are now, once all of them are on the site again. */
export function withRemadeFiles(writes: WriteReader, plan: PlannedChange): PlannedChange {
  const { remadeFiles, shown, operation } = plan;
  if (!remadeFiles || !('fields' in operation)) return plan;
  const places = new Map<RemadeFile, Place>();
  for (const file of remadeFiles) {
    const { status, result } = writes.makerOf(file.placeholder) ?? {};
    if (status !== 'applied' || result?.id === undefined) return plan;
    places.set(file, { id: result.id, address: (result.data as MediaItem | undefined)?.url });
  }
  const moved = (values: Fields): Fields => followed(values, shown, remadeFiles, (file) => places.get(file));
  const [before, after] = [moved(plan.before), moved(plan.after)];
  return {
    ...plan,
    operation: { ...operation, fields: moved(operation.fields) },
    before,
    after,
    spans: plan.spans && spansOf(shown, before, after),
    remadeFiles: undefined,
  };
}
