import { ROLE_NAMES } from '../../../src/apps/line-chat-maker/analysis/roles.ts';
import { asAppRun } from '../../../src/apps/line-chat-maker/analysis/run.ts';
import { buildsOf } from '../../../src/apps/line-chat-maker/analysis/screenplay/builds.ts';
import type { Call } from '../../../src/model/call.ts';
import type { Run } from '../../../src/model/run.ts';
import { say } from '../../../src/util/text.ts';
import type { AppViews } from '../../shared/app-views.ts';
import { lazyComponent } from '../../shared/lazy-component.tsx';

const ChatVersions = lazyComponent(() => import('./ChatVersions.tsx'), 'ChatVersions');
const Critic = lazyComponent(() => import('./Critic.tsx'), 'Critic');
const Executor = lazyComponent(() => import('./Executor.tsx'), 'Executor');
const Pictures = lazyComponent(() => import('./Pictures.tsx'), 'Pictures');
const Screenplay = lazyComponent(() => import('./Screenplay.tsx'), 'Screenplay');
const ScreenplayExcerpt = lazyComponent(() => import('./Screenplay.tsx'), 'ScreenplayExcerpt');
const Writer = lazyComponent(() => import('./Writer.tsx'), 'Writer');
const FinishedChat = lazyComponent(() => import('./FinishedChat.tsx'), 'FinishedChat');

const PICTURE_RULES = ['image-description-lost', 'picture-reused', 'picture-missing', 'art-unparsed', 'body-damaged'];

/** From 1, or 0 for a call that is in no build. */
const buildNumberOf = (run: Run, wanted: Call | undefined) =>
  buildsOf(asAppRun(run).steps).findIndex(({ steps }) => steps.some(({ call }) => call === wanted)) + 1;

export const lineChatMakerViews: AppViews = {
  groups: [
    {
      tabs: [
        { id: 'writer', name: ROLE_NAMES.writer, View: Writer },
        { id: 'critic', name: ROLE_NAMES.critic, View: Critic },
        { id: 'executor', name: ROLE_NAMES.executor, View: Executor },
      ],
    },
    {
      tabs: [
        {
          id: 'screenplay',
          name: say('Screenplay', '劇本對照'),
          View: Screenplay,
          rows: { Excerpt: ScreenplayExcerpt, pathOf: (run, call) => [buildNumberOf(run, call)] },
        },
        { id: 'pictures', name: say('Pictures', '圖片'), View: Pictures },
        { id: 'phone', name: say('Phone', '手機'), View: ChatVersions },
      ],
    },
  ],
  Result: FinishedChat,
  linksOf({ rule, calls }, run) {
    const { steps } = asAppRun(run);
    const step = steps.findIndex(({ call }) => call === calls[0]) + 1;
    const build = rule.startsWith('line-') ? buildNumberOf(run, calls[0]) : 0;
    return [
      ...(build > 0
        ? [{ label: say('See it beside the screenplay', '對照劇本'), path: ['screenplay', build, 'differences'] }]
        : []),
      ...(rule.startsWith('critic-') ? [{ label: say('See the verdict', '查看判決'), path: ['critic'] }] : []),
      ...(PICTURE_RULES.includes(rule) ? [{ label: say('See the pictures', '查看圖片'), path: ['pictures'] }] : []),
      ...(step > 0 ? [{ label: say(`See step ${step}`, `查看第 ${step} 步`), path: ['executor', step] }] : []),
    ];
  },
};
