// Bench calls through the app's tab. They leave from this page, so the browser itself gives them the app's
// origin; the app's key never leaves the tab; and the page's own fetch is not used, so they join no run.

import { asObject, asString } from '../../../core/json.ts';
import { hostOf } from '../../../core/urls.ts';
import { type Answer, type Connection, judgeAt, type Question } from '../../../experiments/judge.ts';
import type { AppJudge } from '../../../extension/protocol/messages.ts';
import { FREE_PROXY, PROXY_HOST } from '../app.ts';
import { callsLeftIn } from './allowance.ts';
import { appSettings } from './settings.ts';

/** The critic uses the writer's own connection where one is set. */
function criticConnection(): Connection {
  const { provider, base, model, key, wProvider, wBase, wModel, wKey } = appSettings();
  if (!provider) return { ...FREE_PROXY, key: '' };
  return wProvider
    ? { baseUrl: asString(wBase), model: asString(wModel), key: asString(wKey) }
    : { baseUrl: asString(base), model: asString(model), key: asString(key) };
}

async function callsLeft({ baseUrl, model }: Connection): Promise<number | null> {
  if (hostOf(baseUrl) !== PROXY_HOST) return null;
  const response = await fetch(`${FREE_PROXY.baseUrl}/quota`, {
    cache: 'no-store',
    signal: AbortSignal.timeout(10_000),
  });
  return callsLeftIn(asObject(await response.json()), model);
}

export async function describeAppJudge(): Promise<AppJudge> {
  const connection = criticConnection();
  return { baseUrl: connection.baseUrl, model: connection.model, left: await callsLeft(connection).catch(() => null) };
}

export const askAppJudge = (question: Question, model: string): Promise<Answer> =>
  judgeAt({ ...criticConnection(), model })(question);
