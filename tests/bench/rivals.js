// Other ways to keep every body, bundled for the page.
import { FetchInterceptor } from '@mswjs/interceptors/fetch';
import FetchAdapter from '@pollyjs/adapter-fetch';
import { Polly } from '@pollyjs/core';

window.kept = 0;

window.rivals = {
  none() {},
  /** It keeps nothing. It shows what the browser charges for a second copy of a body. */
  'a bare clone'() {
    const original = fetch;
    window.fetch = (...args) =>
      original(...args).then((response) => Object.assign(window, { last: response.clone() }) && response);
  },
  'awaited clone'() {
    const original = fetch;
    window.fetch = async (...args) => {
      const response = await original(...args);
      window.last = [args[1].body, await response.clone().text()];
      window.kept++;
      return response;
    };
  },
  '@mswjs/interceptors'() {
    const interceptor = new FetchInterceptor();
    interceptor.apply();
    interceptor.on('request', ({ request }) => void request.clone().text());
    interceptor.on('response', ({ response }) => {
      // Not awaited, which is the fastest way to use it.
      response
        .clone()
        .arrayBuffer()
        .then((body) => Object.assign(window, { last: body, kept: window.kept + 1 }));
    });
  },
  'Polly.js'() {
    Polly.register(FetchAdapter);
    new Polly('bench', { adapters: ['fetch'], mode: 'passthrough', logLevel: 'silent' }).server
      .any()
      .on('response', (request, response) => {
        Object.assign(window, { last: [request.body, response.body], kept: window.kept + 1 });
      });
  },
};
