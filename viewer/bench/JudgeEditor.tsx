import { apiOf, type Template } from '../../src/experiments/bench.ts';
import { APIS } from '../../src/providers/index.ts';
import { partsOf } from '../../src/providers/writing/request.ts';
import { Card, Fold } from '../shared/components.tsx';
import { SelectField } from '../shared/Field.tsx';
import { joined } from '../shared/format.ts';
import { LongText } from '../shared/LongText.tsx';
import { t } from '../shared/language.ts';
import { type DraftHandle, updateDraft } from './draft.ts';
import { PassPicker } from './PassPicker.tsx';

function Recorded({ request, source }: Template) {
  const from = joined(source?.role, source?.runName);
  const settings = Object.keys(partsOf(request).settings);
  return (
    <>
      <strong>{from}</strong>
      <p>
        {t(
          `Each call reuses this recorded ${request.api} request. Your prompt replaces its system prompt, and a case replaces its last user message.`,
          `每次呼叫都沿用錄到的 ${request.api} 請求，系統提示換成提示，最後一段使用者文字換成案例。`,
        )}
        {settings.length > 0 && t(` Settings kept: ${settings.join(', ')}.`, `保留的設定：${settings.join('、')}。`)}
      </p>
      <Fold title={t('The recorded request', '錄到的請求')}>
        <LongText text={JSON.stringify(request.body, null, 2)} />
      </Fold>
    </>
  );
}

/** How the judge is asked, and how its reply is read. */
export function JudgeEditor({ draft }: { draft: DraftHandle }) {
  const { template, replies, passWhen } = draft.value;
  const forget = () => updateDraft(draft, { template: undefined, replies: [], model: '', baseUrl: '' });
  return (
    <Card
      title={t('The judge', '評審')}
      aside={
        template && (
          <button type="button" class="quiet" onClick={forget}>
            {t('Use a plain request', '改用單純的請求')}
          </button>
        )
      }
    >
      {template ? (
        <Recorded {...template} />
      ) : (
        <SelectField
          label="API"
          value={apiOf(draft.value)}
          options={APIS.map((api) => [api, api])}
          onValue={(value) => updateDraft(draft, { api: APIS.find((api) => api === value) })}
        />
      )}
      <PassPicker
        key={JSON.stringify(template?.source)}
        replies={replies}
        value={passWhen}
        onValue={(value) => updateDraft(draft, { passWhen: value })}
      />
    </Card>
  );
}
