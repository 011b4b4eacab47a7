// The state of the request editor. It knows nothing of where the changed request is sent.
import { useMemo } from 'preact/hooks';
import type { ApiRequest } from '../../../src/model/provider.ts';
import { t } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { showToast } from '../../shared/toasts.tsx';
import { type Draft, differing, type FieldName, fieldsOf, type Reading, readDraft } from './draft.ts';

export interface Form extends Reading {
  original: ApiRequest;
  recorded: Draft;
  draft: Draft;
  /** False where the browser has no room, so that a reload would lose the draft. */
  isKept: boolean;
  type(name: FieldName, text: string): void;
  reset(): void;
}

/** What is typed is kept under `key`, for as long as the tab is open. */
export function useRequestForm(original: ApiRequest, key: string, initial = (): Draft => ({})): Form {
  const recorded = useMemo(() => fieldsOf(original), [original]);
  const [draft, keep, isKept] = useSessionState<Draft>(key, () => differing(initial(), recorded));
  return {
    ...useMemo(() => readDraft(original, draft), [original, draft]),
    original,
    recorded,
    draft,
    isKept,
    type: (name, text) => keep(differing({ ...draft, [name]: text }, recorded)),
    reset() {
      keep({});
      showToast({ text: t('Back to the recorded call.', '已還原成錄到的呼叫。'), undo: () => keep(draft) });
    },
  };
}

export const bound = ({ recorded, draft, type }: Form, name: FieldName) => ({
  value: draft[name] ?? recorded[name] ?? '',
  onValue: (text: string) => type(name, text),
});
