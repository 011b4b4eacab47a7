import type { ComponentType } from 'preact';
import { APP_URL, PROXY_HOST } from '../../../../src/apps/line-chat-maker/constants.ts';
import { say } from '../../../../src/util/text.ts';
import type { ForkDialogProps, RunDialogs, Section } from '../../../host/host.ts';
import { lazyComponent } from '../../../shared/lazy-component.tsx';

const ReplayDialog = lazyComponent(() => import('./ReplayDialog.tsx'), 'ReplayDialog');
const PublishDialog = lazyComponent(() => import('./site/PublishDialog.tsx'), 'PublishDialog');
const SitePage = lazyComponent(() => import('./site/SitePage.tsx'), 'SitePage');
export const PublishBenchDialog = lazyComponent(() => import('./site/PublishBenchDialog.tsx'), 'PublishBenchDialog');

export const APP_SECTIONS: Section[] = [{ id: 'site', name: say('Publishing', '發布管理'), Page: SitePage }];

export const APP_DIALOGS: Record<string, RunDialogs> = {
  'line-chat-maker': { publish: PublishDialog, replay: ReplayDialog },
};

export const APP_FORK_DIALOGS: Record<string, ComponentType<ForkDialogProps>> = { 'line-chat-maker': ReplayDialog };

/** Hosts that accept calls only from an app's own page, mapped to that app's address. */
export const TAB_ONLY_HOSTS = new Map([[PROXY_HOST, APP_URL]]);
