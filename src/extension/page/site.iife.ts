// Records an added site, in each of its frames. It runs in the page's own world, before any of its scripts.

import { type Interceptor, wrapFetch } from '../../capture/browser/wrap-fetch.ts';
import { wrapXhr } from '../../capture/browser/wrap-xhr.ts';
import { startIdsAfter } from '../../capture/clock.ts';
import { addedSite } from './added-site.ts';
import { Link } from './link.ts';
import { PageRecorder } from './recorder.ts';
import { withReplay } from './site-replay.ts';

const TAKE_OVER = 'crew-recorder-take-over';

startIdsAfter(2 ** 30);
const link = new Link('site');
const recorder = new PageRecorder();
const site = addedSite(link);

// A frame's first page can inherit the window of the blank one before it, and with that our wrappers.
let isReplaced = false;
dispatchEvent(new Event(TAKE_OVER));
addEventListener(TAKE_OVER, () => {
  isReplaced = true;
});

const byMode = withReplay(link, (request, send) => recorder.intercept(site, request, send));

const intercept: Interceptor = (request, send) =>
  link.mode === 'off' || request.method !== 'POST' || isReplaced || link.isOnApp() ? undefined : byMode(request, send);

window.fetch = wrapFetch(window.fetch, intercept, () => document.baseURI);
wrapXhr(intercept);
