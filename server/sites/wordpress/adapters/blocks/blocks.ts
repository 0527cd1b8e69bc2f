import { asText } from '../../../../common/json.ts';
import { Problem } from '../../../../common/problem.ts';
import type { RecordRequest } from '../../../contract/operation.ts';
import { shapeOf } from '../../schema/shape.ts';
import type { Adapter } from '../adapter.ts';
import { addedFaults, faultsOf } from './faults.ts';
import { blocksOfHtml } from './from-html.ts';
import { classicOf, htmlOfMarkdown, markdownSigns, withStraySignsEscaped } from './markdown.ts';
import { respellNewComments, type Structure, structureOf } from './structure.ts';

const MAX_NAMED_FAULTS = 5;
/** Longer than any article. Reading Markdown can take time that grows faster than the text. */
const MAX_CONVERTED_LENGTH = 500_000;
/** Page builders that keep their layout as shortcodes do not read blocks. */
const BUILDER_SHORTCODES = /^\s*(?:<p>)?\[(?:vc_|et_pb_|fusion_|av_|cs_|ux_|section\b|row\b)/;
/** Their plugins switch the block editor off, which the REST API does not show. */
const CLASSIC_TYPES = /^(product$|tribe_)/;
const HINT =
  'Write Markdown or plain HTML: it is stored as blocks, or as Classic HTML where the record is that already. A button is [Text](address){.button}.';

function looseTexts({ stretches }: Structure): string[] {
  return stretches.flatMap(({ text, isBlock }) => (isBlock ? [] : text.trim() || []));
}

function refuseFaults(structure: Structure, earlier: string): void {
  const faults = faultsOf(structure);
  const added = faults.length > 0 ? addedFaults(faults, faultsOf(structureOf(earlier))) : [];
  if (added.length === 0) return;
  const fixes = added.slice(0, MAX_NAMED_FAULTS).map(({ fix }) => fix);
  const message = `Nothing was saved: WordPress's editor would not accept these blocks. ${fixes.join(' ')} Or write that part as Markdown or plain HTML, without block comments.`;
  throw new Problem('invalid_blocks', message, { faults: fixes });
}

function asBlocks(text: string): string {
  return blocksOfHtml(markdownSigns(text).length > 0 ? htmlOfMarkdown(text) : withStraySignsEscaped(text));
}

/** The text as it should be stored in place of `earlier`. */
export function storedContent(text: string, earlier: string, origin: RecordRequest['origin'], type = 'post'): string {
  const structure = structureOf(text);
  refuseFaults(structure, earlier);
  if (looseTexts(structure).length === 0 || BUILDER_SHORTCODES.test(text)) return text;
  const old = structureOf(earlier);
  const oldLoose = looseTexts(old);
  const isClassic = old.blocks.length === 0 && oldLoose.length > 0;
  if (isClassic && structure.blocks.length > 0) {
    const message =
      'Nothing was saved: this is a Classic article, and one block in it would make WordPress run all its other paragraphs together. Write the new part as plain HTML, without block comments.';
    throw new Problem('classic_article', message);
  }
  if (text.length > MAX_CONVERTED_LENGTH) return text;
  const hasNoBlocks = old.blocks.length + structure.blocks.length === 0;
  if (isClassic || (hasNoBlocks && CLASSIC_TYPES.test(type)))
    return origin === 'written' ? classicOf(text, earlier) : text;
  // Text between its blocks is the editor's Classic block, and may be what is being edited.
  if (oldLoose.length > 0 && structure.blocks.length > 0) return text;
  return structure.stretches
    .map((stretch) => {
      const words = stretch.text.trim();
      return stretch.isBlock || words === '' ? stretch.text : stretch.text.replace(words, () => asBlocks(words));
    })
    .join('');
}

/** Keeps the body of whatever the block editor edits in a form that the editor accepts. */
export const blocks: Adapter = {
  name: 'blocks',
  joins: ({ adapter }, _site, properties) => (adapter === 'post' || adapter === 'template') && 'content' in properties,

  describe({ fields }) {
    for (const field of fields) if (field.name === 'content') field.hint = HINT;
  },

  forecast({ operation }, { panel, record, origin }) {
    if (!('fields' in operation) || (origin !== 'written' && origin !== 'edited')) return;
    const [text, earlier] = [operation.fields.content, asText(record?.values.content)];
    // With no reading of the record, it may be a Classic article.
    const isKnown = operation.kind === 'insert' || record?.values.content !== undefined || Number(record?.id) < 0;
    if (typeof text === 'string' && text !== earlier && isKnown)
      operation.fields.content = respellNewComments(
        storedContent(text, earlier, origin, shapeOf(panel).mark?.type),
        earlier,
      );
  },
};
