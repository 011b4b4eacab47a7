// The state of the request editor. It knows nothing of where the changed request is sent.
import { useMemo } from 'preact/hooks';
import type { ApiRequest } from '../../../src/model/provider.ts';
import { t } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { showToast } from '../../shared/toasts.tsx';
import { changedFields, type FieldName, fieldsOf, type ParsedDraft, parseDraft, type RequestDraft } from './draft.ts';

export interface RequestForm extends ParsedDraft {
  original: ApiRequest;
  recorded: RequestDraft;
  draft: RequestDraft;
  /** False where the browser has no room, so that a reload would lose the draft. */
  isKept: boolean;
  type(name: FieldName, text: string): void;
  reset(): void;
}

/** What is typed is kept under `key`, for as long as the tab is open. */
export function useRequestForm(original: ApiRequest, key: string, initial = (): RequestDraft => ({})): RequestForm {
  const recorded = useMemo(() => fieldsOf(original), [original]);
  const [draft, keep, isKept] = useSessionState<RequestDraft>(key, () => changedFields(initial(), recorded));
  return {
    ...useMemo(() => parseDraft(original, draft), [original, draft]),
    original,
    recorded,
    draft,
    isKept,
    type: (name, text) => keep(changedFields({ ...draft, [name]: text }, recorded)),
    reset() {
      keep({});
      showToast({ text: t('Back to the recorded call.', '已還原成錄到的呼叫。'), undo: () => keep(draft) });
    },
  };
}

export const fieldProps = ({ recorded, draft, type }: RequestForm, name: FieldName) => ({
  value: draft[name] ?? recorded[name] ?? '',
  onValue: (text: string) => type(name, text),
});
