import { decodeHTMLAttribute } from 'entities';
import { asObject, parseJson } from '../../../common/json.ts';
import { wordSet } from '../../../common/text.ts';
import { FlatParser } from '../text.ts';

/** WordPress's two lists of allowed HTML: one for bodies, and a short one for titles, comments and terms. */
export type HtmlRules = 'post' | 'inline';

/** Reads entries of the form `tag,tag:attribute,attribute`. */
function tagTable(entries: string): Map<string, string[]> {
  return new Map(
    [...wordSet(entries)].flatMap((entry) => {
      const [tags = '', attributes = ''] = entry.split(':');
      return tags.split(',').map((tag) => [tag, attributes.split(',')] as const);
    }),
  );
}

// What 6.1 allows. Later versions allow a little more, but the REST API names no version: at worst a person is asked needlessly.
const TAGS: Record<HtmlRules, Map<string, string[]>> = {
  inline: tagTable('a:href,title abbr,acronym:title blockquote,q:cite del:datetime b,cite,code,em,i,s,strike,strong'),
  post: tagTable(`
    abbr,acronym,address,b,bdo,big,br,cite,code,dd,dfn,dl,dt,em,fieldset,i,kbd,mark,rb,rp,rt,rtc,ruby,s,samp,small
    strike,strong,sub,sup,title,tt,u,var blockquote,q:cite del:datetime ins:datetime,cite label:for map:name
    article,aside,caption,div,figcaption,figure,footer,h1,h2,h3,h4,h5,h6,header,hgroup,legend,main,nav,p:align
    section,span,summary:align details:align,open font:color,face,size hr:align,noshade,size,width pre:width
    a:href,rel,rev,name,target,download area:alt,coords,href,nohref,shape,target button:disabled,name,type,value
    img:alt,align,border,height,hspace,loading,longdesc,vspace,src,usemap,width textarea:cols,rows,disabled,name,readonly
    audio:autoplay,controls,loop,muted,preload,src track:default,kind,label,src,srclang
    video:autoplay,controls,height,loop,muted,playsinline,poster,preload,src,width
    menu,ul:type ol:start,type,reversed li:align,value table:align,bgcolor,border,cellpadding,cellspacing,rules,summary,width
    col,colgroup:align,char,charoff,span,valign,width tbody,tfoot,thead:align,char,charoff,valign tr:align,bgcolor,char,charoff,valign
    td,th:abbr,align,axis,bgcolor,char,charoff,colspan,headers,height,nowrap,rowspan,scope,valign,width`),
};
const ON_ANY_TAG =
  /^(aria-(describedby|details|label|labelledby|hidden)|class|data(-\w+)+|dir|id|lang|style|title|role|xml:lang)$/;
const ADDRESSES = wordSet('href src cite poster longdesc usemap');
const SCHEMES = wordSet(`http https ftp ftps mailto news irc irc6 ircs gopher nntp feed telnet mms rtsp sms svn tel fax
  xmpp webcal urn`);
const AS_SPELT = { decodeEntities: false };
const SIDE = '(top|right|bottom|left)';
const STYLE_PROPERTY = new RegExp(
  `^(${[
    'background(-(color|image|position|size|attachment|blend-mode))?',
    `border(-${SIDE})?(-(width|color|style))?|border(-(top|bottom)-(left|right))?-radius|border-(spacing|collapse)`,
    `(margin|padding)(-${SIDE}|-(block|inline)-(start|end))?|((min|max)-)?(width|height)`,
    'font(-(family|size|style|variant|weight))?|text-(align|decoration|indent|transform)|letter-spacing|line-height',
    'columns|column-(count|fill|gap|rule|span|width)|flex(-(basis|direction|flow|grow|shrink|wrap))?|(row-|grid-)?gap',
    'grid-(template|auto)-(columns|rows)|grid-(column|row)-(start|end|gap)|(justify|align)-(content|items|self)',
    'caption-side|color|filter|clear|cursor|direction|float|list-style-type|object-(fit|position)|overflow',
    'vertical-align|--[\\w-]+',
  ].join('|')})$`,
);
/** A backslash, a comment, or a function other than these costs the whole declaration. */
const STYLE_HAZARD = /[\\&=}]|\/\*|(?<!\b(?:var|calc|min|max|minmax|clamp|url|gradient))\(/;

function lostStyles(style: string): string[] {
  return style.split(';').flatMap((declaration) => {
    const property = declaration.split(':', 1)[0]!.trim();
    const tested = declaration.includes('gradient(') ? declaration.replaceAll(/rgba?\(/g, '') : declaration;
    return !property || (STYLE_PROPERTY.test(property) && !STYLE_HAZARD.test(tested)) ? [] : [`style ${property}`];
  });
}

function lostAttribute(name: string, spelt: string): string[] {
  // WordPress before 7 takes the semicolon of an entity for the end of a declaration.
  if (name === 'style') return lostStyles(spelt);
  if (name === 'download' && spelt) return ['a file name in download'];
  const scheme = ADDRESSES.has(name) && /^\s*([a-z][a-z\d+.-]*):/i.exec(decodeHTMLAttribute(spelt))?.[1]?.toLowerCase();
  return scheme && !SCHEMES.has(scheme) ? [`${scheme}:`] : [];
}

function hasOwnCss(comment: string): boolean {
  const settings = /^\s*wp:\S+\s+(\{.*\})/s.exec(comment)?.[1] ?? '';
  return settings.includes('"css"') && 'css' in asObject(asObject(parseJson(settings)).style);
}

/** What WordPress would take out of this HTML, or break, when it is saved by a user without `unfiltered_html`. */
export function removedMarkup(html: string, rules: HtmlRules): string[] {
  const removed = new Set<string>();
  const onopentag = (tag: string, attributes: Record<string, string>): void => {
    const allowed = TAGS[rules].get(tag);
    if (!allowed) return void removed.add(`<${tag}>`);
    for (const [name, value] of Object.entries(attributes)) {
      const isAllowed = allowed.includes(name) || (rules === 'post' && ON_ANY_TAG.test(name));
      for (const lost of isAllowed ? lostAttribute(name, value) : [name]) removed.add(lost);
    }
  };
  const oncomment = (text: string): void => {
    // Its opening is escaped, so what was commented out shows on the page.
    if (text.includes('<')) removed.add('a comment with < in it');
    if (hasOwnCss(text)) removed.add("a block's own CSS");
    // A block's settings sit in a comment, with their HTML escaped, and are filtered too.
    const unescaped = text
      .replaceAll('\\u003c', '<')
      .replaceAll('\\u003e', '>')
      .replaceAll(/\\u0022|\\"/g, '"');
    new FlatParser({ onopentag }, AS_SPELT).end(unescaped);
  };
  new FlatParser({ onopentag, oncomment }, AS_SPELT).end(html);
  // In "1 < 2 and 3 > 2" a browser sees text, but WordPress a tag.
  if (/<(?![a-z/!])[^<>]*>/i.test(html)) removed.add('text between < and >');
  return [...removed];
}
