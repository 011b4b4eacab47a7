// What a bench sends, and how a recorded judge becomes one.

import { type Run, roleOfCall } from '../analysis/run.ts';
import type { Call } from '../providers/calls.ts';
import { requestOf } from '../providers/recorded-request.ts';
import { freshRequest, inputOf, withInput, withParts } from '../providers/request.ts';
import type { ApiRequest } from '../providers/types.ts';
import { apiOf, type BenchPlan, type Source, type Template } from './bench.ts';
import type { Slot } from './progress.ts';

export function requestFor(plan: BenchPlan, slot: Pick<Slot, 'prompt' | 'case'>): ApiRequest {
  const { model, template } = plan;
  const { text: system = '', request } = plan.prompts[slot.prompt] ?? {};
  const input = plan.cases[slot.case]?.script ?? '';
  if (request) return request;
  return template?.request.api === apiOf(plan)
    ? withParts(withInput(template.request, input), { model, system })
    : freshRequest(apiOf(plan), { model, system, input });
}

export function sourceOf(run: Run, call: Call): Source {
  const role = roleOfCall(run, call);
  const { id, name } = run.recording;
  return { runId: id, runName: name, call: call.index, role: role ? role.givenName || role.name.en : '' };
}

/** Throws a `UserError` where the call cannot be sent again, or has no input that a case could replace. */
export function templateOf(run: Run, call: Call): Template {
  const request = requestOf(call);
  return { request: withInput(request, inputOf(request)), source: sourceOf(run, call) };
}
