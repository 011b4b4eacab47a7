// The list of what the profiles add to the extension's viewer. A standalone page has none of it.
import type { ComponentType } from 'preact';
import { APP_URL, PROXY_HOST } from '../../../../src/apps/line-chat-maker/constants.ts';
import { say, type Text } from '../../../../src/util/text.ts';
import type { RunDialogProps } from '../../../shared/Dialog.tsx';
import { late } from '../../../shared/lazy-component.tsx';

const ReplayDialog = late(() => import('./ReplayDialog.tsx'), 'ReplayDialog');
const PublishDialog = late(() => import('./site/PublishDialog.tsx'), 'PublishDialog');
const SitePage = late(() => import('./site/SitePage.tsx'), 'SitePage');
export const PublishBenchDialog = late(() => import('./site/PublishBenchDialog.tsx'), 'PublishBenchDialog');

export const PROFILE_SECTIONS: { id: string; name: Text; Page: ComponentType }[] = [
  { id: 'site', name: say('Site', '網站'), Page: SitePage },
];

export const PROFILE_DIALOGS: Record<string, Partial<Record<'publish' | 'replay', ComponentType<RunDialogProps>>>> = {
  'line-chat-maker': { publish: PublishDialog, replay: ReplayDialog },
};

/** Hosts that answer only an app's own page, each with the address of that app. */
export const TAB_ONLY_HOSTS = new Map([[PROXY_HOST, APP_URL]]);
