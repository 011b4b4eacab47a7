import { readRunAs } from '../../../analysis/read-run.ts';
import { describeRule, passNote } from '../../../analysis/verdicts/read-verdict.ts';
import type { Recording } from '../../../model/recording.ts';
import type { App } from '../../../model/run.ts';
import { asDisplay } from '../../../util/json.ts';
import { hostOf } from '../../../util/urls.ts';
import { APP_ID, APP_URL, appEndpointOf, ENDPOINTS, PROXY_HOST } from '../constants.ts';
import { ACTION_NAMES } from './action-names.ts';
import { withActions } from './actions.ts';
import { earlierWorkIn } from './earlier-chats.ts';
import { writesOf } from './executor/steps.ts';
import { callsOfOrder, ordersPicture } from './pictures/orders.ts';
import { CREW, crewRoleOf, isAppRecording, ROLE_NAMES, ROLE_PURPOSES } from './roles.ts';
import { APP_REPLY_RULES, APP_RULES } from './rules/index.ts';
import { type AppRun, deriveAppRun, ordersOf, timeOfOrder } from './run.ts';
import { withTopicAndScreenplay } from './topic.ts';
import { unfinishedWork } from './unfinished.ts';

export const lineChatMaker: App<AppRun> = {
  id: APP_ID,
  recognises: isAppRecording,
  roles: CREW.map((id) => ({ id, name: ROLE_NAMES[id], purpose: ROLE_PURPOSES[id] })),
  roleOf: crewRoleOf,
  derive: deriveAppRun,
  rules: APP_RULES,
  replyRules: APP_REPLY_RULES,
  publicHosts: [hostOf(APP_URL), PROXY_HOST],
  endpoints: ENDPOINTS,
  actionNames: ACTION_NAMES,
  ownsRequest: (method, url) => appEndpointOf(method, url) !== null,
  jobsOf: ({ pictures }) => ordersOf(pictures).map((order) => ({ calls: callsOfOrder(order), ms: timeOfOrder(order) })),
  judgementsOf: ({ reviews }) =>
    reviews.map(({ call, verdict, rule }) => ({
      call,
      verdict,
      passLine: rule && describeRule(rule),
      note: verdict && passNote(verdict),
    })),
  draftsOf: ({ writings }) => writings.flatMap(({ drafts }) => drafts.map(({ text }) => text)).filter(Boolean),
  earlierWorkIn,
  unfinishedWork,
  messagesOf: ({ script }) => script.messages.length,
  resultOf: ({ script }) =>
    script.messages.map(({ text, kind, type }) => asDisplay(text) || `[${asDisplay(kind ?? type)}]`).join('\n'),
  inspect: ({ roles, steps }) => ({
    // A picture's polls and download are no requests of their own.
    roles: Object.fromEntries(
      roles.map(({ id, calls }) => [id, (id === 'image' ? calls.filter(ordersPicture) : calls).length]),
    ),
    messagesAfterEachWrite: writesOf(steps).map(({ tool }) => tool.total),
  }),
  completed: withTopicAndScreenplay,
  withActions,
};

/** For a recording that is known to be the app's. */
export const readAppRun = (recording: Recording): AppRun => readRunAs(lineChatMaker, recording);
