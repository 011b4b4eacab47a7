import type { BackgroundHooks } from '../../../../extension/protocol/hooks.ts';
import { asAppRun } from '../../analysis/run.ts';
import { APP_ID, APP_URL } from '../../constants.ts';
import { chooseReply, hasBuiltEverything, noteChangedCall } from '../../replay/choose-reply.ts';
import type { Shown } from '../../replay/cue.ts';
import { nextCue } from '../../replay/next-cue.ts';
import { actionContinuedBy, continuesRun, editedAction } from './run-choice.ts';

export const lineChatMaker: BackgroundHooks = {
  appId: APP_ID,
  address: APP_URL,
  actionContinuedBy: (action, { actions, tabId }, runs) => actionContinuedBy(action, actions, runs, tabId),
  async staysInRun({ kind, chat }, runId, draft) {
    // Recovering and redrawing join the run that planned the grid, even if its chat is no longer in the draft.
    const mayStray = kind === 'recover' || kind === 'upload';
    return !mayStray || continuesRun(chat, runId, (await draft()).actions);
  },
  editedAction: ({ before, chat }, { actions, tabId }) =>
    before && chat ? editedAction(before, chat, actions, tabId) : undefined,
  chooseReply: (run, appState, request, { atOnce, goesLive }) =>
    chooseReply(asAppRun(run), appState, request, atOnce, goesLive),
  noteChangedCall,
  nextCue: (run, appState, shown, goesLive) => nextCue(asAppRun(run), appState, shown as Shown, goesLive),
  showsResult: (run, appState) => hasBuiltEverything(asAppRun(run), appState),
};
