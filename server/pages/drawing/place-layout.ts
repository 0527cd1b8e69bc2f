import { asList, asObject, asText, canonicalJson, isObject, type Json, type JsonObject } from '../../common/json.ts';
import { isEmpty } from '../../sites/contract/values.ts';
import { type Canvas, undrawn } from './canvas.ts';
import { changeNodes } from './place-markup.ts';
import { type Picture, showing, showInstead } from './place-pictures.ts';
import {
  attribute,
  childrenOf,
  classesOf,
  copyOf,
  type Element,
  elementOf,
  elementsIn,
  fill,
  insert,
  isElement,
  type Parent,
  pictureKey,
  remove,
  setAttribute,
} from './tree.ts';

/** The settings that say what a widget shows. All others say how it looks. */
const CONTENT = ['title', 'editor', 'text', 'image', 'link', 'title_text', 'description_text', 'caption'];
/** The looks that a plain element is drawn with. */
const DRAWN_LOOKS = ['header_size', 'image_size', 'flex_direction'];

const itemsOf = (list: Json | undefined): JsonObject[] => asList(list).filter(isObject);
const allOf = (items: JsonObject[]): JsonObject[] => items.flatMap((item) => [item, ...allOf(itemsOf(item.elements))]);
const kindOf = (item: JsonObject): string => asText(item.widgetType ?? item.elType);
const idsOf = (items: JsonObject[]): string => items.map(({ id }) => asText(id)).join();

function looksOf({ settings }: JsonObject): JsonObject {
  const set = Object.entries(asObject(settings)).filter(([key, value]) => !CONTENT.includes(key) && !isEmpty(value));
  return Object.fromEntries(set);
}

/** The element that holds a container's, a section's or a column's own elements. */
function holderIn(element: Element): Element {
  const isHolder = (name: string): boolean => /^(e-con-inner|elementor-container|elementor-widget-wrap)$/.test(name);
  return (
    childrenOf(element)
      .filter(isElement)
      .find((child) => classesOf(child).some(isHolder)) ?? element
  );
}

/** Makes a change of an Elementor layout on its page, where each element carries its id. */
export class LayoutChange {
  /** The kinds of widget that were drawn anew, whose style sheets the page may lack. */
  readonly drawn = new Set<string>();
  readonly #canvas: Canvas;
  readonly #pictureOf: (id: Json | undefined) => Picture | undefined;
  readonly #top: JsonObject[];
  readonly #before: Map<string, JsonObject>;
  readonly #shown: Map<string | undefined, Element>;
  /** As they were, since an element that is being changed may be the pattern for another. */
  readonly #patterns: Map<string | undefined, Element>;
  readonly #wrapsWidgets: boolean;
  #isWhole = true;

  constructor(canvas: Canvas, before: JsonObject[], pictureOf: (id: Json | undefined) => Picture | undefined) {
    const elements = elementsIn(canvas.page);
    this.#canvas = canvas;
    this.#pictureOf = pictureOf;
    this.#top = before;
    this.#before = new Map(allOf(before).map((item) => [asText(item.id), item]));
    const own = elements.filter((element) => this.#before.has(attribute(element, 'data-id') ?? ' '));
    this.#shown = new Map(own.map((element) => [attribute(element, 'data-id'), element]));
    this.#patterns = new Map([...this.#shown].map(([id, element]) => [id, copyOf(element)]));
    this.#wrapsWidgets = elements.some((element) => classesOf(element).includes('elementor-widget-container'));
  }

  /** Whether the page is drawn from this layout at all. */
  get isShown(): boolean {
    return this.#shown.size > 0;
  }

  /** Answers whether all of it found its place. */
  to(after: JsonObject[]): boolean {
    const holder = this.#top.map(({ id }) => this.#shown.get(asText(id))?.parentNode).find(Boolean);
    if (holder) this.#arrange(holder, this.#top, after);
    return Boolean(holder) && this.#isWhole;
  }

  #arrange(holder: Parent, before: JsonObject[], after: JsonObject[]): void {
    const old = before.flatMap(({ id }) => this.#shown.get(asText(id)) ?? []);
    const fresh = after.flatMap((item) => this.#elementFor(item) ?? []);
    if (idsOf(before) === idsOf(after)) return;
    const [stay, stayed] = [fresh.filter((one) => old.includes(one)), old.filter((one) => fresh.includes(one))];
    for (const element of old) if (!fresh.includes(element)) this.#canvas.removed(element);
    for (const element of old) if (element.parentNode === holder) remove(element);
    insert(holder, fresh);
    for (const element of fresh) {
      if (!old.includes(element)) this.#canvas.added(element);
      else if (stay.indexOf(element) !== stayed.indexOf(element)) this.#canvas.changed(element);
    }
    this.#canvas.near(fresh[fresh.findIndex((one, at) => one !== old[at]) - 1] ?? stay.at(-1));
  }

  /** Nothing for an element that the site leaves out, such as an empty widget. */
  #elementFor(item: JsonObject): Element | undefined {
    const old = this.#before.get(asText(item.id));
    const element = old ? this.#shown.get(asText(item.id)) : this.#draw(item);
    if (!element) return void (this.#isWhole &&= canonicalJson(old) === canonicalJson(item));
    if (old) this.#changeSetting(element, old.settings, item.settings);
    if (item.elType !== 'widget') this.#arrange(holderIn(element), itemsOf(old?.elements), itemsOf(item.elements));
    return element;
  }

  #changeSetting(element: Element, before: Json | undefined, after: Json | undefined): void {
    const canvas = this.#canvas;
    if (canonicalJson(before) === canonicalJson(after) || (isEmpty(before) && isEmpty(after))) return;
    const [image] = isObject(before) && before.url ? showing(element, pictureKey(asText(before.url))) : [];
    if (image && isObject(after) && after.url) {
      showInstead(image, this.#pictureOf(asObject(before).id), this.#addressOf(after, undefined));
      canvas.changed(image);
    } else if (typeof before === 'string' && typeof after === 'string') {
      const link = elementsIn(element, 'a').find((one) => attribute(one, 'href') === before);
      if (link) canvas.changed(link);
      else if (!changeNodes(canvas, element, canvas.print(before, false), canvas.print(after, false)))
        this.#isWhole = false;
    } else if (before && after && typeof before === 'object' && typeof after === 'object') {
      const [old, now] = [before as JsonObject, after as JsonObject];
      for (const key of Object.keys({ ...old, ...now })) this.#changeSetting(element, old[key], now[key]);
    } else this.#isWhole = false;
  }

  #addressOf({ id, url }: JsonObject, size: Json | undefined): string {
    const picture = this.#pictureOf(id);
    return (size === 'full' ? undefined : picture?.sizedAddress) ?? picture?.address ?? asText(url);
  }

  /** A new element's looks are in a style sheet that the site has yet to write, so it copies one that looks the same. */
  #draw(item: JsonObject): Element {
    const looks = (one: JsonObject): string =>
      canonicalJson([kindOf(one), one.isInner ?? false, looksOf(one), Object.keys(asObject(one.settings)).sort()]);
    const twin = this.#before.values().find((one) => this.#patterns.has(asText(one.id)) && looks(one) === looks(item));
    if (!twin) return this.#drawPlain(item);
    const element = copyOf(this.#patterns.get(asText(twin.id))!);
    setAttribute(element, 'data-id', asText(item.id));
    if (item.elType !== 'widget') fill(holderIn(element), []);
    this.#changeSetting(element, twin.settings, item.settings);
    return element;
  }

  #drawPlain(item: JsonObject): Element {
    const [kind, settings] = [kindOf(item), asObject(item.settings)];
    const content = this.#contentOf(kind, settings);
    if (!content && kind !== 'container') return undrawn(kind);
    this.drawn.add(kind);
    if (Object.keys(looksOf(item)).some((key) => !DRAWN_LOOKS.includes(key))) this.#isWhole = false;
    const box = (classes: string): Element => elementOf('<div></div>', { class: classes });
    const element = content
      ? box(`elementor-element elementor-widget elementor-widget-${kind}`)
      : box(`elementor-element e-flex e-con-boxed e-con ${item.isInner ? 'e-child' : 'e-parent e-lazyloaded'}`);
    const direction = /^[a-z-]+$/.exec(asText(settings.flex_direction))?.[0];
    setAttribute(element, 'data-id', asText(item.id));
    if (!content) setAttribute(element, 'style', `--display:flex;${direction ? `--flex-direction:${direction}` : ''}`);
    const inner = content ? this.#wrapsWidgets && box('elementor-widget-container') : box('e-con-inner');
    insert(inner || element, content ?? []);
    if (inner) insert(element, [inner]);
    return element;
  }

  #contentOf(kind: string, settings: JsonObject): Parent['childNodes'] | undefined {
    const printed = (key: string): Parent['childNodes'] => this.#canvas.print(asText(settings[key]), false);
    if (kind === 'text-editor') return printed('editor');
    if (kind === 'image')
      return [elementOf('<img>', { src: this.#addressOf(asObject(settings.image), settings.image_size) })];
    if (kind !== 'heading') return undefined;
    const tag = /^(h[1-6]|div|span|p)$/.exec(asText(settings.header_size))?.[0] ?? 'h2';
    const heading = elementOf(`<${tag}></${tag}>`, { class: 'elementor-heading-title elementor-size-default' });
    insert(heading, printed('title'));
    return [heading];
  }
}
