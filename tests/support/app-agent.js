// The real app's ai.js and pure.js, run in Node on a page of stand-ins.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { APP_DIR } from './files.js';

let compiled;
const appCode = () => {
  compiled ??= ['pure.js', 'ai.js'].map((file) => new vm.Script(readFileSync(path.join(APP_DIR, file), 'utf8')));
  return compiled;
};

const nothing = () => {};

function standIn() {
  const listeners = {};
  const children = [];
  return {
    value: '',
    options: [],
    style: {},
    children,
    appendChild: (child) => child.className && children.push(child),
    firstChild: { remove: () => children.shift() },
    addEventListener: (type, listener) => Object.assign(listeners, { [type]: listener }),
    click: () => listeners.click?.(),
    getContext: () => ({ drawImage: nothing, getImageData: () => ({ data: [0, 0, 0, 255] }) }),
  };
}

/** `answer(request)` gives the status and body of each chat call. A picture whose address ends in `broken` cannot be drawn. */
export function startAppAgent(state, answer) {
  const elements = new Map();
  const $ = (selector) => elements.get(selector) ?? elements.set(selector, standIn()).get(selector);
  const page = {
    state,
    $,
    currentId: 'draft',
    save: nothing,
    render: nothing,
    toast: nothing,
    addEventListener: nothing,
    structuredClone,
    AbortController,
    navigator: { onLine: true },
    localStorage: { getItem: () => null, setItem: nothing },
    document: { createElement: standIn, querySelector: $ },
    Image: class {
      naturalWidth = 1;
      set src(address) {
        (address.endsWith('broken') ? this.onerror : this.onload)();
      }
    },
    async fetch(_, request) {
      const { status, body } = request ? answer(request.body) : { status: 404, body: '{}' };
      return new Response(body, { status });
    },
  };
  const context = vm.createContext(Object.assign(page, { window: page }));
  for (const code of appCode()) code.runInContext(context);
  return {
    /** Presses build, and tells whether the app saw it through. */
    async build(topic) {
      $('#ai-prompt').value = topic;
      await $('#ai-run').click();
      return $('#ai-log').children.at(-1).className === 'done';
    },
  };
}

/** A step's script with the app's real pictures, which `opening` had when the build began, in place of their names. */
export function withRealPictures(script, opening) {
  const pictures = JSON.stringify(opening).match(/"data:image(?:[^"\\]|\\.)*"/g) ?? [];
  return JSON.parse(JSON.stringify(script).replace(/"@img(\d+)"/g, (name, number) => pictures[number] ?? name));
}
