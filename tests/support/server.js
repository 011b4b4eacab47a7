import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A loopback server. `routes` maps a piece of the address to a handler, and `received` keeps every request. */
export async function serve(routes) {
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    const seen = { method: request.method, url: request.url, headers: request.headers, body, at: Date.now() };
    response
      .setHeader('access-control-allow-origin', '*')
      .setHeader('access-control-allow-headers', 'authorization, *');
    if (request.method === 'OPTIONS') return response.end();
    if (request.url !== '/favicon.ico') received.push(seen);
    const match = Object.keys(routes).find((piece) => request.url.includes(piece));
    const answer = match === undefined ? response.writeHead(404).end() : await routes[match](response, seen);
    if (typeof answer === 'string' || answer instanceof Uint8Array) response.end(answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, received, close: () => server.close().closeAllConnections() };
}

export const html = (markup) => (response) => {
  response.setHeader('content-type', 'text/html; charset=utf-8');
  return markup;
};

/** The least that the recorder takes for a copy of the app. `act` does what the app does around an action. */
export const appPage = (
  firstScript = '',
) => `<!doctype html><script>${firstScript}</script><title>Stand-in</title><link rel="icon" href="data:,">
<textarea id="ai-prompt"></textarea><textarea id="ai-screenplay-text"></textarea><button id="ai-stop" hidden></button>
<div id="ai-log"></div><div id="phone"></div><button id="export-html"></button><input id="file-grid" type="file"><a id="away" href="/away">away</a>
<script>
let state = { settings: {}, people: [], messages: JSON.parse(localStorage.chat ?? '[]') }, currentId = 'draft-1';
const byId = (id) => document.getElementById(id);
const log = (textContent, className = '') => byId('ai-log').append(Object.assign(document.createElement('div'), { textContent, className }));
const show = (...texts) => { state.messages = texts.map((text) => ({ type: 'msg', text })); localStorage.chat = JSON.stringify(state.messages); byId('phone').textContent = texts.join(); };
const post = (path, body = '{}', init = {}) => fetch(path, { method: 'POST', body, ...init });
async function act(opening, work) {
  byId('ai-stop').hidden = false;
  log(opening, 'prompt');
  try { await work(); } finally { byId('ai-stop').hidden = true; }
}
byId('export-html').onclick = async () => {
  const style = await (await fetch('style.css')).text();
  await navigator.clipboard.writeText('<div class="lcm-embed">' + byId('phone').textContent + '</div><style>' + style + '</style>');
  alert('copied');
};
</script>`;
