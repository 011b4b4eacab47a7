// Records a known app. It runs in the page's own world, before any of the page's scripts.

import { PAGE_HOOKS } from '../../apps/page-hooks.ts';
import { type Interceptor, wrapFetch } from '../../capture/browser/wrap-fetch.ts';
import type { AppPage } from '../protocol/hooks.ts';
import { Link } from './link.ts';
import { PageRecorder } from './recorder.ts';
import { passOtherPost, replayInApp } from './replayer.ts';

const link = new Link('app');
const recorder = new PageRecorder();
let attached: AppPage | undefined;

/** A copy of an app on loopback can be recognised only as it loads, so this is checked before every fetch. */
function app(): AppPage | undefined {
  attached ??= PAGE_HOOKS.find((hooks) => hooks.isHere())?.attach(link);
  return attached;
}

const byMode: Interceptor = (request, send) => {
  const page = link.mode !== 'off' && app();
  if (!page) return undefined;
  const record: Interceptor = (sent, sendIt) => recorder.intercept(page, sent, sendIt);
  return (
    (link.mode !== 'record' && page.replay(request, () => replayInApp(link, request, send, record))) ||
    (link.isRecording
      ? record(request, send)
      : request.method === 'POST'
        ? passOtherPost(link, request, send)
        : undefined)
  );
};

const intercept: Interceptor = (request, send) => {
  const held =
    link.unsure && app()?.isAiCall(request) ? link.unsure.then(() => byMode(request, send) ?? send()) : undefined;
  return held ?? attached?.interceptOwn(send) ?? byMode(request, send);
};

window.fetch = wrapFetch(window.fetch, intercept, () => document.baseURI);

const watchApp = () => app()?.watch();
if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', watchApp);
else watchApp();
