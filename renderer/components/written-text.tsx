import { Box, Code, Divider, Table, Text } from '@mantine/core';
import { decodeHTML } from 'entities/decode';
import { Lexer, type MarkedToken, type Token } from 'marked';
import { Fragment, type ReactNode, useMemo } from 'react';
import { directionOfText } from '../i18n/direction.ts';

/** Reading Markdown is slow on some long texts, which are shown as they were written. */
const LONGEST_READ = 20_000;

function tokensOf(text: string): Token[] {
  if (text.length > LONGEST_READ) return [{ type: 'html', raw: text, text, block: true }];
  return Lexer.lex(text, { gfm: true, breaks: true });
}

function wordsOf(tokens: Token[]): string {
  const words = (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'list') return ` ${token.items.map((item) => wordsOf(item.tokens)).join(' · ')} `;
    if (token.type === 'heading') return `${wordsOf(token.tokens)} `;
    if ('tokens' in token && token.tokens) return wordsOf(token.tokens);
    return 'text' in token ? decodeHTML(token.text) : ' ';
  });
  return words.join('');
}

/** Markdown as one line of plain words, for a row of a list. */
export function plainWords(text: string): string {
  return wordsOf(tokensOf(text)).replaceAll(/\s+/g, ' ').trim();
}

function drawAll(tokens: Token[]): ReactNode {
  return tokens.map((token, index) => <Fragment key={index}>{draw(token as MarkedToken)}</Fragment>);
}

function draw(token: MarkedToken): ReactNode {
  const dir = directionOfText(token.raw.replaceAll(/https?:\S+/g, ''));
  switch (token.type) {
    case 'paragraph':
    case 'heading':
    case 'blockquote':
      return (
        <Box dir={dir} fw={token.type === 'heading' ? 650 : undefined} ps={token.type === 'blockquote' ? 'md' : 0}>
          {drawAll(token.tokens)}
        </Box>
      );
    case 'list':
      return (
        <Box component={token.ordered ? 'ol' : 'ul'} start={token.start || undefined} dir={dir} m={0} ps="lg">
          {token.items.map((item, index) => (
            <li key={index}>{drawAll(item.tokens)}</li>
          ))}
        </Box>
      );
    case 'table': {
      const [head, ...body] = [token.header, ...token.rows].map((row) => row.map((cell) => drawAll(cell.tokens)));
      return <Table dir={dir} data={{ head, body }} />;
    }
    case 'strong':
    case 'em':
    case 'del':
      return <token.type>{drawAll(token.tokens)}</token.type>;
    case 'link':
    case 'image':
      // Where it leads is spelt out and never followed, since an agent's words may come from any web page.
      return token.text === token.href || token.href === `mailto:${token.text}` ? (
        token.text
      ) : (
        <>
          {drawAll(token.tokens)} (<bdi dir="ltr">{token.href}</bdi>)
        </>
      );
    case 'code':
    case 'codespan':
      return <Code block={token.type === 'code'}>{token.text}</Code>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'br':
      return <br />;
    case 'hr':
      return <Divider />;
    case 'space':
      return <Box h={6} />;
    case 'text':
      return token.tokens ? drawAll(token.tokens) : decodeHTML(token.text);
    case 'escape':
      return token.text;
    default:
      return <bdi dir={dir}>{token.raw}</bdi>;
  }
}

/** What an agent or a person wrote, in Markdown or not. Each paragraph has its own direction, and HTML stays text. */
export function WrittenText({ children }: { children: string }): ReactNode {
  const drawn = useMemo(() => drawAll(tokensOf(children)), [children]);
  return (
    <Text component="div" size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {drawn}
    </Text>
  );
}
