// All that trends need of one run. It is plain data, so the viewer keeps it with the run's summary.

import type { Call } from '../../model/call.ts';
import type { Tokens } from '../../model/provider.ts';
import { contentDigest, startedAt } from '../../model/recording-id.ts';
import { type Role, type Run, roleOfCall, timeOfRun } from '../../model/run.ts';
import { answered, readable, userText } from '../../providers/calls.ts';
import { digest } from '../../util/digest.ts';
import { unique } from '../../util/json.ts';
import type { Text } from '../../util/text.ts';
import { hostOf } from '../../util/urls.ts';
import { judgementsOf } from '../checks/judges.ts';
import { canonical, systemPromptsOf } from '../compare/setup.ts';
import { type Cost, costOf } from '../cost/cost.ts';
import { findingsOf, isCrash } from '../findings/index.ts';
import { instructionsIn } from '../roles/instructions.ts';
import { GENERAL_REPLY_RULES, GENERAL_RULES } from '../rules/index.ts';
import { answersIn } from '../rules/reply-not-json.ts';
import { systemJsonDemand } from '../text/json-instructions.ts';
import { tokenSumOf } from '../tokens/sum.ts';
import { withoutFills, withoutRunInput } from './prompt-template.ts';

/** The most of a prompt's text that is kept for display. Its `marks` are computed from the whole prompt. */
const LONGEST_TEXT = 20_000;

export interface PromptForm {
  /** Hashes of the prompt's templates. Two prompts that share one differ only in what was filled in. */
  marks: string[];
  /** It is empty for all but a role's first few prompts. */
  text: string;
}

/** How a role was set up in one run. */
export interface Setup {
  id: string;
  /** The role's `nameKey`. */
  key: string;
  /** Whether a known app defines the role, so that its key survives any edit of the prompt. */
  isKnown: boolean;
  name: Text;
  wasAnswered: boolean;
  models: string[];
  prompts: PromptForm[];
  /** Each tool's name and JSON, in key order. */
  tools: [name: string, form: string][];
  /** The tools of the role's first call. The tools of later calls depend on how the conversation went. */
  firstTools: string[];
  /** The rules that did not apply to any of the role's replies. */
  idleRules: string[];
  /** The JSON values in each of its answers. Null where they are too long to keep. */
  answers: unknown[][] | null;
  /** The schema that all its answers were asked to fit, as JSON: `{}` for any. Null where not all were asked for the same. */
  jsonAsked: string | null;
  /** Whether any of its answers was asked for as JSON. */
  asksJson: boolean;
}

export interface Sample {
  appId: string;
  host: string;
  at: number | null;
  /** Set where the recording has no time of its own, and `at` is the date on a provider's reply. */
  isDatedByProvider: boolean;
  /** Equal for copies of one run. */
  content: string;
  /** Whether every reply came from another run. */
  isReplay: boolean;
  setups: Setup[];
  /** Each rule that fired, with the keys of the roles that it points at. */
  faults: { rule: string; title: Text; roles: string[] }[];
  /** For each rule whose test comes from the prompts, that test. It is null for a rule that is off or could not run. */
  tests: Record<string, string | null>;
  /** The total of the last verdict. */
  score: number | null;
  /** Null where no reply states any. */
  tokens: Tokens | null;
  /** How many calls may have spent more than they state. */
  tokensUnknown: number;
  ms: number;
  /** Null for a run that was given no prices. */
  cost: Cost | null;
}

function promptsOf(calls: Call[], given: string[]): PromptForm[] {
  const systems = systemPromptsOf(calls).filter(Boolean);
  const texts = systems.length > 0 ? systems : calls.slice(0, 1).map((call) => instructionsIn(userText(call)));
  const forms = new Map<string, PromptForm>();
  for (const text of texts) {
    const marks = unique([text, withoutRunInput(text, given)]).map((form) => digest([withoutFills(form)], 12));
    const shown = forms.size < 3 ? text.slice(0, LONGEST_TEXT) : '';
    if (!forms.has(marks.join())) forms.set(marks.join(), { marks, text: shown });
  }
  return [...forms.values()];
}

/** The order of a schema's required fields means as little as that of its keys. */
const inOrder = (key: string, value: unknown) =>
  key === 'required' && Array.isArray(value) ? value.toSorted() : value;

function jsonOf(calls: Call[]): Pick<Setup, 'answers' | 'jsonAsked' | 'asksJson'> {
  const answering = calls
    .map((call) => ({ call, answers: answersIn(call) }))
    .filter(({ answers }) => answers.length > 0);
  const answers = answering.flatMap((one) => one.answers.map(({ values }) => values));
  const asked = unique(
    answering.map(({ call: { request } }) =>
      request.wantsJson || systemJsonDemand(request) ? JSON.stringify(request.wantsJson?.schema ?? {}) : null,
    ),
  );
  return {
    answers: JSON.stringify(answers).length <= LONGEST_TEXT ? answers : null,
    jsonAsked: asked.length === 1 ? (asked[0] ?? null) : null,
    asksJson: asked.some(Boolean),
  };
}

function setupOf(run: Run, { id, nameKey, name, models, calls: all }: Role): Setup {
  // An image prompt is written by a model, so it is not part of the pipeline's setup.
  const calls = all.filter(({ api }) => api);
  const given = unique([run.recording.topic, ...[...run.calls.slice(0, 1), ...calls.slice(0, 20)].map(userText)]);
  const tools = new Map(calls.toReversed().flatMap(({ request }) => request.tools.map((tool) => [tool.name, tool])));
  return {
    id,
    key: nameKey,
    isKnown: (run.app.roles ?? []).some((known) => known.id === id),
    name,
    wasAnswered: all.some(answered),
    models,
    prompts: promptsOf(
      calls,
      given.map((text) => text.trim()),
    ),
    tools: [...tools].map(([tool, form]) => [tool, JSON.stringify(JSON.parse(canonical(form)), inOrder)]),
    firstTools: calls[0]?.request.tools.map((tool) => tool.name).sort() ?? [],
    idleRules: [...(run.app.replyRules ?? []), ...GENERAL_REPLY_RULES]
      .filter(({ appliesTo }) => appliesTo && !calls.some((call) => readable(call) && appliesTo(call)))
      .map((rule) => rule.id),
    ...jsonOf(calls),
  };
}

export function sampleOf(run: Run): Sample {
  const { recording, calls } = run;
  const findings = findingsOf(run).filter((finding) => !isCrash(finding));
  const notRun = [
    ...(run.checks.off ?? []),
    ...findingsOf(run)
      .filter(isCrash)
      .map(({ rule }) => rule),
  ];
  const { tokens, unknown } = tokenSumOf(calls);
  const asked = calls.filter(({ api }) => api);
  const at = startedAt(recording);
  return {
    appId: run.app.id,
    host: hostOf(recording.page ?? '').replace(/:\d+$/, ''),
    at,
    isDatedByProvider: at !== null && [...recording.actions, ...recording.exchanges].every((part) => part.at === null),
    content: contentDigest(recording),
    isReplay: asked.length > 0 && asked.every(({ exchange }) => exchange.replayed),
    setups: run.roles.filter((role) => role.calls.length > 0).map((role) => setupOf(run, role)),
    faults: [...new Map(findings.map(({ rule, title }) => [rule, title]))].map(([rule, title]) => {
      const at = findings.filter((finding) => finding.rule === rule).flatMap((one) => one.atFault ?? one.calls);
      return { rule, title, roles: unique(at.flatMap((call) => roleOfCall(run, call)?.nameKey ?? [])) };
    }),
    tests: Object.fromEntries([
      ...[...(run.app.rules ?? []), ...GENERAL_RULES].flatMap(({ id, testIn }) =>
        testIn ? [[id, digest([testIn(run)], 12)]] : [],
      ),
      ...notRun.map((rule) => [rule, null]),
    ]),
    score: judgementsOf(run).findLast(({ verdict }) => verdict)?.verdict?.total ?? null,
    tokens,
    tokensUnknown: unknown,
    ms: timeOfRun(run),
    cost: run.prices ? costOf(run.prices, calls) : null,
  };
}
