// @module-tag slow
import path from 'node:path';
import { describe, test } from 'vitest';
import { scratch } from '../support/files.js';
import { checkRunForEachRequest } from '../support/folder-of-runs.js';
import { hasNodeClients, nodeProgram } from './support/node-program.js';
import { hasPython, PYTHON } from './support/python.js';

const PROGRAMS = path.join(import.meta.dirname, 'python');

// By default Gunicorn closes an idle connection after 2 s, which can be just as the second wave is sent on it.
const GUNICORN = ['gunicorn', '--pythonpath', PROGRAMS, '--keep-alive', '120', '-b', '127.0.0.1:0'];

const EXPRESS = `const express = load('express');
const openai = new (load('openai').OpenAI)({ baseURL: process.env.PROVIDER, apiKey: 'none' });
const hello = { model: 'm', messages: [{ role: 'user', content: 'Say hello' }] };
const queue = new (load('p-queue').default)({ concurrency: 2 });
const server = express()
  .use(express.json())
  .post('/ask', async ({ body: { tag } }, response) => {
    const headers = { 'x-request-id': tag };
    await openai.chat.completions.create(hello, { headers });
    await queue.add(() => openai.chat.completions.create(hello, { headers }));
    const { data } = await load('axios').post(process.env.PROVIDER + '/chat/completions', hello, { headers, responseType: 'stream' });
    response.on('finish', () => openai.chat.completions.create(hello, { headers }));
    data.pipe(response);
  })
  .listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

describe('each of 20 overlapping requests is a run with exactly its own calls', () => {
  test.skipIf(!hasNodeClients)('Express', async () => {
    const { command, files } = nodeProgram(EXPRESS);
    await checkRunForEachRequest(command, { cwd: scratch(files({})), calls: 4 });
  });

  test.skipIf(!hasPython).each([
    ['FastAPI', ['uvicorn', '--app-dir', PROGRAMS, '--port', '0', 'fastapi_server:app']],
    ['Flask', ['flask', '--app', path.join(PROGRAMS, 'flask_server.py'), 'run', '--port', '0']],
    ['Flask in Gunicorn', [...GUNICORN, '--threads', '24', 'flask_server:app']],
    ['Flask in Gunicorn with gevent', [...GUNICORN, '--worker-class', 'gevent', 'gevent_server:app']],
  ])('%s', (_, args) => checkRunForEachRequest([PYTHON, '-B', '-m', ...args], { cwd: scratch(), calls: 6 }));
});
