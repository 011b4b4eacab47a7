import type { Call } from '../../../model/call.ts';
import type { ToolCall } from '../../../model/provider.ts';
import { userText } from '../../../providers/calls.ts';
import { escapeHtml } from '../../../util/html.ts';
import { asObject, asObjects, type JsonObject, parseJson } from '../../../util/json.ts';
import { shapeInPrompt } from '../analysis/pictures/grid.ts';
import type { Batch } from '../analysis/pictures/orders.ts';
import { textAsRead } from '../analysis/reply-as-read.ts';
import { crewRoleOf } from '../analysis/roles.ts';
import type { AppRun } from '../analysis/run.ts';
import { isRewrite } from '../analysis/writing/drafts.ts';
import { flat, inert, inertPlan, inertVerdict } from './escape-html.ts';
import { historyOf } from './history.ts';

const MESSAGE_FIELDS = ['type', 'kind', 'side', 'text', 'personId', 'time', 'read', 'imgDesc', 'dur', 'fname'];
const FIELDS_SHOWN_AS_HTML = ['kind', 'imgDesc', 'dur', 'fname'];

/** The reply as it came, where the app could read it. */
const textOfReply = (call: Call) => textAsRead(call) && call.reply.text;

const modelAndTime = ({ request, exchange }: Call) => ({ model: request.model, ms: exchange.ms });

function writerAndCritic(calls: Call[], { reviews }: AppRun) {
  const critic: JsonObject[] = [];
  let writer: JsonObject | null = null;
  let draft = { model: '', ms: 0, text: '' };
  for (const call of calls) {
    const role = crewRoleOf(call);
    if (role === 'writer') {
      draft = { ...modelAndTime(call), text: textOfReply(call) };
      const written = { ...draft, round: critic.length + 1, rewrite: isRewrite(call) };
      // The site takes the first item of `critic` for a review.
      if (critic.length > 0) critic.push({ rewrite: written });
      else writer = written;
    } else if (role === 'critic') {
      const verdict = reviews.find((review) => review.call === call)?.verdict;
      critic.push({
        ...modelAndTime(call),
        verdict: verdict ? inertVerdict(verdict) : null,
        raw: call.reply.text.slice(0, 2000),
        writerText: draft.text,
        writerMs: draft.ms,
        writerModel: draft.model,
      });
    }
  }
  return { writer, critic };
}

const siteMessage = (message: JsonObject) =>
  Object.fromEntries(
    MESSAGE_FIELDS.filter((field) => field in message).map((field) => [
      field,
      (FIELDS_SHOWN_AS_HTML.includes(field) ? inert : flat)(message[field]),
    ]),
  );

function siteToolCall({ name, arguments: written }: ToolCall) {
  const args = asObject(parseJson(written));
  return {
    name: escapeHtml(name),
    settings: args.settings || null,
    people: asObjects(args.people).map((person) => ({ id: flat(person.id), name: flat(person.name) })),
    messages: asObjects(args.messages).map(siteMessage),
    bytes: written.length,
  };
}

export function siteStep({ exchange, request: { toolChoice }, reply }: Call) {
  const choice = typeof toolChoice === 'string' ? toolChoice : toolChoice ? 'required' : '';
  return {
    ms: exchange.ms,
    choice: choice || 'auto',
    text: reply.text.slice(0, 600),
    calls: reply.toolCalls.map(siteToolCall),
  };
}

function siteImage(order: Batch['order']) {
  if (!order?.call) return null;
  const { ms, status } = order.call.exchange;
  return { ms, status: status ?? 0, polls: order.polls.length, ...shapeInPrompt(userText(order.call)) };
}

/** A run's entry in the site's data/runs.json, up to `image`. */
export function siteEntry(run: AppRun): JsonObject {
  const { screenplay, rounds, batch, art } = historyOf(run);
  return {
    topic: run.recording.topic,
    screenplay,
    ...writerAndCritic(rounds, run),
    agent: run.steps.map(({ call }) => siteStep(call)),
    art:
      batch && art
        ? {
            ...modelAndTime(art),
            text: inertPlan(textOfReply(art)),
            slots: batch.slots.map(({ n, type }) => ({ n, type })),
          }
        : null,
    image: siteImage(batch?.order ?? null),
  };
}
