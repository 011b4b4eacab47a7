import { digest } from '../core/digest.ts';
import { sum } from '../core/json.ts';
import { startedAt } from '../core/recording/identity.ts';
import type { Recording } from '../core/recording/types.ts';
import { UserError } from '../core/text.ts';
import { withActions } from './actions.ts';
import { changesChat } from './app.ts';
import type { Run } from './run.ts';

/** Hands the final result and any supplied picture to the actions that they came from, so that they move with them. */
function spread(run: Run): Recording {
  if (run.calls.some(({ exchange }) => exchange.state === 'pending')) {
    throw new UserError('A call is still under way. Wait until it ends.', '還有呼叫正在進行，請等它結束。');
  }
  const recording = withActions(run);
  const { script, embed, picture } = recording;
  const actions = recording.actions.map((action) => ({ ...action }));
  const shown = actions.findLast(({ kind }) => changesChat(kind)) ?? actions.at(-1);
  if (shown && (script || embed !== null)) Object.assign(shown, { script, embed });
  const drew = actions.findLast(({ kind }) => kind === 'pictures');
  if (drew && picture) drew.upload = picture;
  return { ...recording, actions, script: null, embed: null, picture: drew ? null : picture };
}

/** The reverse: the last result becomes the run's own. */
function gather(recording: Recording): Recording {
  const final = recording.actions.findLast(({ script, embed }) => script || embed !== null);
  const actions = recording.actions.map((action) =>
    action === final ? { ...action, script: null, embed: null } : action,
  );
  return { ...recording, actions, script: final?.script ?? null, embed: final?.embed ?? null };
}

const shifted = (exchanges: Recording['exchanges'], by: number) =>
  exchanges.map((exchange) => ({ ...exchange, action: (exchange.action ?? 0) + by }));

/** Two runs, the second of which begins with action `at`. `salt` makes their ids new. */
export function splitRun(run: Run, at: number, salt: string): [Recording, Recording] {
  const whole = spread(run);
  const [early, late] = [whole.actions.slice(0, at), whole.actions.slice(at)];
  const logCut = sum(early.map(({ logRows }) => logRows));
  const first = gather({
    ...whole,
    id: digest([whole.id, salt, 1]),
    screenplay: early.findLast(({ screenplay }) => screenplay)?.screenplay ?? '',
    actions: early,
    exchanges: whole.exchanges.filter(({ action }) => (action ?? 0) < at),
    logs: whole.logs.slice(0, logCut),
    shot: null,
  });
  const second = gather({
    ...whole,
    id: digest([whole.id, salt, 2]),
    name: whole.name && `${whole.name}-2`,
    topic: late[0]?.topic || whole.topic,
    actions: late,
    exchanges: shifted(
      whole.exchanges.filter(({ action }) => (action ?? 0) >= at),
      -at,
    ),
    logs: whole.logs.slice(logCut),
  });
  return [first, second];
}

/** One run, the earlier first. It has the earlier one's name and topic, and the later one's result. */
export function mergeRuns(one: Run, other: Run, salt: string): Recording {
  const isReversed = (startedAt(other.recording) ?? 0) < (startedAt(one.recording) ?? 0);
  const [first, second] = isReversed ? [spread(other), spread(one)] : [spread(one), spread(other)];
  const ownTopic = second.actions.map((action) => ({ ...action, topic: action.topic || second.topic }));
  return gather({
    ...first,
    id: digest([first.id, second.id, salt]),
    screenplay: second.screenplay || first.screenplay,
    actions: [...first.actions, ...ownTopic],
    exchanges: [...first.exchanges, ...shifted(second.exchanges, first.actions.length)],
    logs: [...first.logs, ...second.logs],
    shot: second.shot ?? first.shot,
    picture: second.picture ?? first.picture,
    roleNames: { ...second.roleNames, ...first.roleNames },
    foreign: { ...second.foreign, ...first.foreign },
  });
}
