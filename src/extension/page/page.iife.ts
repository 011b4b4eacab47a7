// Runs in the page's own world, before any of its scripts.
import { isAppPage } from '../../line-chat-maker/app.ts';
import { Actions } from './actions.ts';
import { EmbedTaker } from './embed.ts';
import { Link } from './link.ts';
import { Recorder } from './recorder.ts';
import { watchChat } from './snapshots.ts';
import { wrapFetch } from './wrap-fetch.ts';

const link = new Link();
const actions = new Actions(link);
const recorder = new Recorder(link, actions);
const embeds = new EmbedTaker();

wrapFetch(
  (request, send) => embeds.intercept(send) ?? (link.mode === 'record' ? recorder.intercept(request, send) : undefined),
);

function watchApp(): void {
  if (!isAppPage(document)) return;
  actions.watchApp();
  watchChat(link, actions, embeds);
}

if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', watchApp);
else watchApp();
