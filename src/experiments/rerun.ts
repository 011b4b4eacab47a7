import type { Call } from '../model/call.ts';
import type { ApiRequest } from '../model/provider.ts';
import { newExchange } from '../model/recording.ts';
import type { Run } from '../model/run.ts';
import { modelOf, readCall } from '../providers/calls.ts';
import type { Layout } from '../providers/writing/message-groups.ts';
import { requestOf } from '../providers/writing/recorded-request.ts';
import { readRequest } from '../providers/writing/request.ts';
import { sameJson } from '../util/json.ts';
import type { Rerun, RerunPlan } from './bench.ts';
import { contextOf, rulesBrokenAsRecorded } from './reply-rules.ts';
import { benchSourceOf } from './requests.ts';

export interface RerunSetup {
  /** Without it, or where it is the recorded request, only that is sent. */
  changed?: ApiRequest | undefined;
  /** Which messages were added or removed to make `changed`. */
  layout?: Layout | undefined;
  repeats: number;
  baseUrl: string;
  expect?: string | undefined;
  focus?: string | undefined;
}

const variant = (name: string, request: ApiRequest) => ({ name, text: readRequest(request).system, request });

/** The plan, for `newBench`, that tries one call again. */
export function rerunPlan(run: Run, call: Call, setup: RerunSetup): RerunPlan {
  const { changed, layout, repeats, baseUrl, expect, focus } = setup;
  const recorded = requestOf(call);
  const context = contextOf(run, call);
  return {
    model: modelOf(call),
    baseUrl,
    api: recorded.api,
    rerun: {
      source: benchSourceOf(run, call),
      ...(expect && { expect }),
      ...(focus && { focus }),
      ...(layout && { layout }),
      recordedFindings: rulesBrokenAsRecorded(run, call),
      context,
    },
    repeats,
    prompts: [
      variant('recorded', recorded),
      ...(changed && !sameJson(changed, recorded) ? [variant('changed', changed)] : []),
    ],
  };
}

/** The call that is tried again, with the reply that it first got. */
export const recordedCallOf = ({ rerun: { context, source } }: Rerun): Call =>
  readCall(newExchange({ url: '', ...context.calls.at(-1) }), source.call);
