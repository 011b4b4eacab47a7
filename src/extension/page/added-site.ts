import { bodyShowsModelCall, callsModel } from '../../capture/browser/model-calls.ts';
import { PLAIN_CALLS } from '../../model/recording.ts';
import type { PageAction } from '../protocol/events.ts';
import type { CallHandler, PageLink, RecordedPage } from '../protocol/hooks.ts';
import { newPageAction, watchPauses } from '../protocol/page-actions.ts';

function titleOfTab(): string {
  try {
    return top?.document.title || document.title;
  } catch {
    return document.title; // The top page is of another origin.
  }
}

/** Records a page that is no known app. Only its calls to models are kept. */
export function addedSite(link: PageLink): RecordedPage {
  const goingOn = watchPauses();
  let latest: PageAction | null = null;
  const keep: CallHandler = (call) => {
    latest = goingOn(latest) ?? newPageAction(PLAIN_CALLS, { topic: titleOfTab() });
    link.report(call, latest);
  };
  return {
    takerOf(request) {
      const isModelCall = callsModel(request);
      if (isModelCall !== null) return isModelCall ? keep : undefined;
      return (call) =>
        link.expect(bodyShowsModelCall(request, call).then((shows) => (shows ? keep(call) : call.drop())));
    },
  };
}
