import { useElementSize } from '@mantine/hooks';
import { type ReactNode, useEffect, useState } from 'react';
import classes from './page.module.css';

const MARKED = '[data-paneldesk-change="here"]';
const NEAR = '[data-paneldesk-change="near"]';
const outline = (color: string): string =>
  `${MARKED}:not(${MARKED} *) { outline: 3px solid ${color} !important; outline-offset: 3px }`;

interface PageFrameProps {
  html: string;
  title: string;
  /** The visitor's screen. It is shrunk to fit. */
  width: number;
  /** The colour of the marks, if they are shown. */
  mark: string | undefined;
  /** Counts through the marked places. */
  place: number;
}

function scrollToPlace(page: Document, place: number): void {
  const marked = [...page.querySelectorAll(`${MARKED}:not(${MARKED} *)`)];
  const box = (marked[place % marked.length] ?? page.querySelector(NEAR))?.getBoundingClientRect();
  const view = page.defaultView;
  if (!box || !view) return;
  // Not `scrollIntoView`, which would move the review around the frame too.
  const margin = Math.max((view.innerHeight - box.height) / 2, view.innerHeight / 6);
  view.scrollTo({ top: view.scrollY + box.top - margin, behavior: 'instant' });
}

/** A saved page. It may run no script; it shares our origin only so that it can be scrolled and marked from here. */
export function PageFrame({ html, title, width, mark, place }: PageFrameProps): ReactNode {
  const { ref, ...room } = useElementSize();
  const [page, setPage] = useState<Document | null>(null);
  const scale = Math.min(1, room.width / width) || 1;

  useEffect(() => {
    if (page) scrollToPlace(page, place);
  }, [page, place, width, room.height]);
  useEffect(() => {
    const style = mark ? page?.head.appendChild(page.createElement('style')) : undefined;
    if (style && mark) style.textContent = outline(mark);
    return () => style?.remove();
  }, [page, mark]);

  return (
    <div ref={ref} className={classes.frame} style={{ maxWidth: width }} dir="ltr">
      <iframe
        title={title}
        sandbox="allow-same-origin"
        srcDoc={html}
        onLoad={({ currentTarget }) => setPage(currentTarget.contentDocument)}
        style={{ width, height: room.height / scale, transform: `scale(${scale})` }}
      />
    </div>
  );
}
