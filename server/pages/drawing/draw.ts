import { escapeText } from 'entities';
import { parseFragment } from 'parse5';
import { asText, type Json } from '../../common/json.ts';
import { placeOf } from '../../mirror/references/addresses.ts';
import type { Field, Fields, PanelSchema } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, sameValue } from '../../sites/contract/values.ts';
import { idsIn } from '../../writes/model/placeholders.ts';
import { layoutFieldOf, layoutIn } from '../record-page.ts';
import { bringToRest, readPage } from './at-rest.ts';
import { Canvas, MARK, type Printer, UNDRAWN } from './canvas.ts';
import { LayoutChange } from './place-layout.ts';
import { changeNodes, swapNodes } from './place-markup.ts';
import { addPictures, changePictures, type Picture } from './place-pictures.ts';
import { addBlockStyles, addWidgetStyles, borrowStyles } from './styles.ts';
import {
  ancestorsOf,
  attribute,
  childrenOf,
  copyOf,
  type Element,
  elementsIn,
  fill,
  isElement,
  type Page,
  setAttribute,
  textOf,
  wordsKey,
} from './tree.ts';
import { curlsQuotes, printAsWordPress } from './wordpress-print.ts';

/** A public page, with the values that its record held when it was fetched. */
export type FetchedPage = { address: string; html: string; values: Fields };

export interface Subject {
  site: string;
  schema: PanelSchema;
  page: FetchedPage;
  /** The page is another record's. */
  isBorrowed: boolean;
  /** A page of the same panel that has what this one is about to get. */
  model?: FetchedPage;
  /** Absent for a record that is yet to be made. */
  before?: Fields;
  after: Fields;
  pictureOf: (id: Json | undefined) => Picture | undefined;
  nameOf(field: Field, id: Json): string | undefined;
}

export interface Drawing {
  before?: Page;
  after: Page;
  /** The changed fields that are on the page in full, and those that are not. */
  placed: string[];
  unplaced: string[];
  /** What stands as an empty box, since only the site can draw it. */
  undrawn: string[];
}

function printerFor({ schema, page: { address } }: Subject, page: Page): Printer {
  const curls = curlsQuotes(page);
  return (markup, isBody) => {
    const isWordPress = schema.pageFields?.printing === 'wordpress';
    const root = isWordPress ? printAsWordPress(markup, isBody, curls) : parseFragment(markup);
    bringToRest(root, address);
    return [...root.childNodes];
  };
}

/** One step of a page, from one set of values to another. */
class Step {
  readonly canvas: Canvas;
  readonly #subject: Subject;
  readonly #from: Fields;
  readonly #to: Fields;
  /** From one record to another, so that nothing of the first is to be kept. */
  readonly #swaps: boolean;
  readonly #model: Page | undefined;

  constructor(subject: Subject, pages: { page: Page; model?: Page }, from: Fields, to: Fields, swaps: boolean) {
    this.canvas = new Canvas(pages.page, printerFor(subject, pages.page));
    this.#subject = subject;
    this.#model = pages.model;
    [this.#from, this.#to, this.#swaps] = [from, to, swaps];
  }

  /** Answers, for each field that differs, whether its change was placed. */
  take(): Map<string, boolean> {
    const { title, body, picture } = this.#subject.schema.pageFields ?? {};
    const isRecords = ({ name, type }: Field): boolean =>
      name in this.#to || (this.#swaps && ([title, body, picture].includes(name) || type === 'gallery'));
    const changed = [...fieldsOf(this.#subject.schema).values()].filter(
      (field) => isRecords(field) && !sameValue(this.#from[field.name], this.#to[field.name], field),
    );
    // Pictures first, while the texts that they are counted in are still on the page.
    const inOrder = changed.sort((a, b) => Number(b.role === 'file') - Number(a.role === 'file'));
    const layout = layoutFieldOf(this.#from);
    const built = layout
      ? new LayoutChange(this.canvas, layoutIn(this.#from[layout])!, this.#subject.pictureOf)
      : undefined;
    const place = (field: Field): boolean => {
      if (field.name === layout) return built!.to(layoutIn(this.#to[layout]) ?? []);
      if (field.name === title) return this.#placeTitle(field);
      if (field.name === body && (built?.isShown || layoutFieldOf(this.#to) !== layout)) return false;
      if (field.type === 'file' || field.type === 'gallery') return this.#placePictures(field);
      return this.#placeText(field, field.name === body);
    };
    const outcome = new Map(inOrder.map((field) => [field.name, place(field)]));
    if (built) addWidgetStyles(this.canvas.page, built.drawn);
    return outcome;
  }

  #markupOf(field: Field, values: Fields): string | undefined {
    const value = values[field.name];
    if (field.references || field.options) {
      const [id, ...more] = idsIn(value);
      const name = id === undefined || more.length > 0 ? undefined : this.#subject.nameOf(field, id);
      return name && escapeText(name);
    }
    if (field.role === 'document' || field.type === 'html') return asText(value);
    return field.role === 'prose' || field.role === 'address' ? escapeText(asText(value)) : undefined;
  }

  #placeText(field: Field, isBody: boolean): boolean {
    const { canvas } = this;
    const [from, to] = [this.#markupOf(field, this.#from), this.#markupOf(field, this.#to)];
    if (!from || to === undefined || this.#subject.schema.pageFields?.published?.field === field.name) return false;
    const [before, after] = [canvas.print(from, isBody), canvas.print(to, isBody)];
    const body = elementsIn(canvas.page, 'body')[0] ?? canvas.page;
    // A short word may be on the page for any reason, so it counts only where it stands once.
    if (!isBody && wordsKey(textOf(body as Element)).split(wordsKey(before.map(textOf).join(''))).length !== 2)
      return false;
    return this.#swaps ? swapNodes(canvas, before, after) : changeNodes(canvas, canvas.page, before, after);
  }

  /** In the page's first heading that says it, and on its own page in the links to itself too. */
  #placeTitle(field: Field): boolean {
    const { canvas } = this;
    const [before, after] = [this.#from, this.#to].map((values) =>
      canvas.print(this.#markupOf(field, values) ?? '', false),
    );
    const key = wordsKey(before!.map(textOf).join(''));
    const saying = elementsIn(canvas.page).filter(
      (one) => /^(h[1-3]|a)$/.test(one.tagName) && wordsKey(textOf(one)) === key,
    );
    const [heading] = saying
      .filter(({ tagName }) => tagName !== 'a')
      .sort((a, b) => a.tagName.localeCompare(b.tagName));
    if (!key || !heading) return false;
    const { address } = this.#subject.page;
    const isOwnLink = (link: Element): boolean =>
      !ancestorsOf(link).includes(heading) && placeOf(attribute(link, 'href') ?? '#')?.path === placeOf(address)?.path;
    for (const element of [heading, ...(this.#subject.isBorrowed ? [] : saying.filter(isOwnLink))]) {
      let inner = element;
      for (let only; childrenOf(inner).length === 1 && isElement((only = childrenOf(inner)[0]));) inner = only;
      fill(inner, after!.map(copyOf));
      if (element === heading) canvas.changed(element);
    }
    return true;
  }

  #placePictures({ name, type }: Field): boolean {
    const { pictureOf, model } = this.#subject;
    const source = isEmpty(this.#from[name]) || this.#from[name] === 0 ? model?.values : this.#from;
    const [before, after] = [source, this.#to].map((values) => idsIn(values?.[name]).filter(Boolean).map(pictureOf));
    if (before!.length === 0) return after!.length === 0;
    if (!before!.every((one) => one !== undefined) || !after!.every((one) => one !== undefined)) return false;
    const body = asText(source![this.#subject.schema.pageFields?.body ?? '']);
    const timesInText = (key: string): number =>
      (body.match(/<img\b[^<>]*>/gi) ?? []).filter((tag) => tag.includes(key.replace(/\.\w+$/, ''))).length;
    const change = { before: before as Picture[], after: after as Picture[], isAlone: type === 'file', timesInText };
    return source === this.#from ? changePictures(this.canvas, change) : addPictures(this.canvas, this.#model!, change);
  }
}

function marksOf(page: Page, name: string): string[] {
  return elementsIn(page).flatMap((element) => attribute(element, name) ?? []);
}

/** The page before and after a change. Nothing, where a borrowed page has no place for the record's own text. */
export function draw(subject: Subject): Drawing | undefined {
  const { page: fetched, before, after, isBorrowed, schema } = subject;
  const page = readPage(fetched.html, fetched.address);
  const model = subject.model && readPage(subject.model.html, subject.model.address);
  const first = new Step(subject, { page, model }, fetched.values, before ?? after, isBorrowed).take();
  const { title, body, picture } = schema.pageFields ?? {};
  const main = layoutFieldOf(before ?? after) ?? body;
  if (isBorrowed && first.get(main ?? '') === false && !marksOf(page, MARK).includes('here')) return undefined;
  if (isBorrowed && main === body && first.get(body ?? '') === false) return undefined;

  let [earlier, outcome] = [undefined as Page | undefined, first];
  if (before) {
    const elements = elementsIn(page);
    for (const element of elements) setAttribute(element, MARK, undefined);
    earlier = { ...page, childNodes: page.childNodes.map(copyOf) };
    const twins = elementsIn(earlier);
    const step = new Step(subject, { page, model }, before, after, false);
    outcome = step.take();
    for (const [at, element] of elements.entries()) setAttribute(twins[at]!, MARK, step.canvas.touched.get(element));
    // What did not get as far as `before` is not right after it either.
    for (const [name, isPlaced] of first)
      if (!isPlaced && (!isBorrowed || [title, main, picture].includes(name))) outcome.set(name, false);
  }
  for (const side of earlier ? [earlier, page] : [page]) {
    if (model && (side === page || isBorrowed)) borrowStyles(side, model);
    addBlockStyles(side, subject.site);
  }
  const names = (isPlaced: boolean): string[] => [...outcome.keys()].filter((name) => outcome.get(name) === isPlaced);
  const undrawn = [...new Set(marksOf(page, UNDRAWN))];
  return { before: earlier, after: page, placed: names(true), unplaced: names(false), undrawn };
}
