import type { OutOfSight } from '../protocol/messages.ts';

/** The documents that this page can read: its own, and those of its frames of the same origin. */
const documentsUnder = (root: Document): Document[] => [
  root,
  ...framesOf(root).flatMap(({ contentDocument }) => (contentDocument ? documentsUnder(contentDocument) : [])),
];

const framesOf = (root: Document) => [...root.querySelectorAll<HTMLIFrameElement>('iframe, frame')];

/**
 * Resource timing does not name workers, but a worker's script is the only kind that no element and no fetch has
 * loaded.
 */
function loadedWorker(root: Document): boolean {
  const entries = (root.defaultView?.performance.getEntriesByType('resource') ?? []) as PerformanceResourceTiming[];
  const preloaded = [...root.querySelectorAll('link')].map(({ href }) => href);
  return entries.some(
    ({ initiatorType, name }) =>
      initiatorType === 'other' && /\.[cm]?[jt]s([?#]|$)/.test(name) && !preloaded.includes(name),
  );
}

export function outOfSight(): OutOfSight {
  const documents = documentsUnder(document);
  const foreign = documents
    .flatMap(framesOf)
    .filter(({ contentDocument, src }) => !contentDocument && /^https?:/.test(src));
  return {
    hasWorkers: documents.some(loadedWorker),
    hasServiceWorker: Boolean(navigator.serviceWorker?.controller),
    frameOrigins: [...new Set(foreign.flatMap(({ src }) => URL.parse(src)?.origin ?? []))],
  };
}
