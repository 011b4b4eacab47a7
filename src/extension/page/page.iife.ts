// Runs in the page's own world, before any of its scripts.

import { Actions } from './actions.ts';
import { isApp } from './app-state.ts';
import { EmbedTaker } from './embed.ts';
import { Link } from './link.ts';
import { aiEndpointOf, Recorder } from './recorder.ts';
import { prepareApp, Replayer } from './replayer.ts';
import { watchChat } from './snapshots.ts';
import { type Interceptor, wrapFetch } from './wrap-fetch.ts';

const link = new Link(prepareApp);
const actions = new Actions(link);
const recorder = new Recorder(link, actions);
const replayer = new Replayer(link);
const embeds = new EmbedTaker();

const byMode: Interceptor = (request, send) => {
  if (link.mode === 'replay') return replayer.intercept(request);
  return link.mode === 'record' ? recorder.intercept(request, send) : undefined;
};

wrapFetch((request, send) => {
  const held =
    link.unsure && aiEndpointOf(request) ? link.unsure.then(() => byMode(request, send) ?? send()) : undefined;
  return held ?? embeds.intercept(send) ?? byMode(request, send);
});

function watchApp(): void {
  if (!isApp()) return;
  actions.watchApp();
  watchChat(link, actions, embeds);
}

if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', watchApp);
else watchApp();
