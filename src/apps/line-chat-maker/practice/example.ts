// The practice story as a finished recording, played in the page with no server.

import { type Exchange, newExchange, newRecording, type Recording } from '../../../model/recording.ts';
import { endpointOf } from '../../../providers/endpoints.ts';
import { asObject, parseJson } from '../../../util/json.ts';
import { readScript } from '../analysis/executor/script.ts';
import { ENDPOINTS } from '../constants.ts';
import { build, drawPictures, type Stage, write } from './page/crew.ts';
import { scriptedCompletion } from './provider.ts';
import { GRID_SVG } from './story.ts';

/** A name that never resolves. */
const ORIGIN = 'https://scripted.invalid';
const TOPIC = 'A neighbour finds my cat in the kitchen';
const JOB_ID = `img_${'0'.repeat(24)}`;
/** The times are scripted too. */
const CALL_MS = 1200;

async function gridPicture(): Promise<Response> {
  const picture = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(GRID_SVG)}` });
  await picture.decode();
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext('2d')?.drawImage(picture, 0, 0);
  return new Response(await canvas.convertToBlob());
}

async function answer(method: string, url: string, body: string): Promise<Response> {
  const endpoint = endpointOf(method, url, ENDPOINTS);
  if (endpoint === 'chat') return Response.json(scriptedCompletion(asObject(parseJson(body)), 0));
  if (endpoint === 'job-order') return Response.json({ id: JOB_ID, status: 'queued' }, { status: 202 });
  if (endpoint === 'job-file') return gridPicture();
  return Response.json({ id: JOB_ID, status: 'succeeded', images: [{ url: `${ORIGIN}/images/file` }] });
}

export async function exampleRecording(id: string, name: string): Promise<Recording> {
  const [exchanges, start] = [[] as Exchange[], Date.now() - 60_000];
  const stage: Stage = {
    script: readScript({ settings: { title: 'New chat' } }),
    signal: new AbortController().signal,
    declaresImgDesc: false,
    log() {},
    draw() {},
    async send(path, { method = 'GET', body }) {
      const [url, req] = [ORIGIN + path, typeof body === 'string' ? body : null];
      const response = await answer(method, url, req ?? '');
      const copy = response.clone();
      const res =
        endpointOf(method, url, ENDPOINTS) === 'job-file'
          ? new Uint8Array(await copy.arrayBuffer())
          : await copy.text();
      const at = start + exchanges.length * CALL_MS;
      exchanges.push(newExchange({ url, method, req, res, status: response.status, at, ms: CALL_MS }));
      return response;
    },
  };
  const screenplay = await write(stage, TOPIC);
  await build(stage, screenplay);
  await drawPictures(stage);
  return newRecording({ id, name, topic: TOPIC, outputText: screenplay, exchanges, pageState: { ...stage.script } });
}
