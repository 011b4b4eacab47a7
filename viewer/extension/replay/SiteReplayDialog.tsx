import { useState } from 'preact/hooks';
import { askToAddSite } from '../../../src/extension/protocol/sites.ts';
import { store } from '../../../src/extension/store.ts';
import type { Fork } from '../../../src/replay/fork.ts';
import { isPaused } from '../../../src/store/pauses.ts';
import { readSetting } from '../../../src/store/settings.ts';
import { isHttpUrl } from '../../../src/util/urls.ts';
import { Spending } from '../../bench/fork/Spending.tsx';
import { useSource } from '../../host/use-source.ts';
import { Dialog, type RunDialogProps } from '../../shared/Dialog.tsx';
import { Field, SelectField } from '../../shared/Field.tsx';
import { t } from '../../shared/language.ts';
import { useSessionState } from '../../shared/session-state.ts';
import { saving, withProgress } from '../../shared/toasts.tsx';
import { CannotSave } from './CannotSave.tsx';
import { PaceChoice } from './PaceChoice.tsx';
import { planOfFork, startReplay } from './start.ts';

const NotAdded = ({ origin }: { origin: string }) => (
  <div class="note warning stack tight" role="status">
    <p>
      {t(
        `${origin} is not an added site, so its calls cannot be answered. Adding it also has its model calls recorded from now on.`,
        `${origin} 不是已加入的網站，無法回應它的呼叫。加入之後，它的模型呼叫也會開始被錄製。`,
      )}
    </p>
    <div class="row">
      <button type="button" onClick={() => saving(() => askToAddSite(origin))}>
        {t('Add this site', '加入這個網站')}
      </button>
    </div>
  </div>
);

const loadSettings = async () => ({ sites: await readSetting(store, 'sites'), paused: await isPaused(store) });

/** Replays or forks a run that has no profile. */
export function SiteReplayDialog({ run, fork, onClose }: RunDialogProps & { fork?: Fork }) {
  const { recording } = run;
  const { value: settings } = useSource(loadSettings, []);
  const [typed, setTyped] = useSessionState<string | null>(`replay-address/${recording.id}`, null);
  const [atOnce, setAtOnce] = useState(true);
  const [goesLive, setGoesLive] = useState(fork !== undefined);
  const sites = settings?.sites ?? [];
  const page = recording.page ?? '';
  const shown = typed ?? (isHttpUrl(page) ? page : (sites[0] ?? ''));
  const address = shown.trim();
  const origin = isHttpUrl(address) ? new URL(address).origin : null;
  const isAdded = origin !== null && sites.includes(origin);
  const cannotSave = goesLive && settings?.paused;
  return (
    <Dialog
      title={fork ? t('Fork this run on a site', '在網站上分支') : t('Replay this run on a site', '在網站上重播')}
      confirm={
        fork
          ? t('Fork and go live', '分支並實際呼叫')
          : goesLive
            ? t('Replay and go live', '重播並實際呼叫')
            : t('Replay', '重播')
      }
      ready={isAdded && !cannotSave}
      onClose={onClose}
      onConfirm={() =>
        withProgress(t('Starting…', '啟動中…'), () =>
          startReplay(recording, address, { atOnce, goesLive, app: null, fork: planOfFork(run, fork) }),
        )
      }
    >
      {fork && <Spending run={run} fork={fork} />}
      {fork && !isHttpUrl(page) && (
        <p class="note">
          {t(
            'If a command made this run, fork it in the viewer that this starts: ',
            '如果這次跑程來自指令，請用這個指令開啟檢視器來分支：',
          )}
          <code>crew-recorder open FILE -- COMMAND</code>
        </p>
      )}
      <p>
        {fork
          ? t(
              'The page opens in a new tab. Start the pipeline there as you did before.',
              '網頁會在新分頁開啟，請照原本的方式啟動流程。',
            )
          : t(
              'The page opens in a new tab. Use it as usual. Its model calls are answered from this recording, and its other requests go out normally.',
              '網頁會在新分頁開啟。照常使用即可：模型呼叫會依角色與內容，由這份錄製檔回應；其他流量照常送出。',
            )}
      </p>
      <Field
        label={t('Address', '網址')}
        type="url"
        value={shown}
        onValue={setTyped}
        placeholder="http://localhost:5173/"
      />
      {sites.some((site) => site !== origin) && (
        <SelectField
          label={t('Or an added site', '或選擇已加入的網站')}
          value={isAdded ? origin : ''}
          onValue={(site) => site && setTyped(`${site}/`)}
          options={[['', '—'], ...sites.map((site): [string, string] => [site, site])]}
        />
      )}
      {!origin && (
        <p class="muted">
          {t(
            'Enter the address of a page that runs this pipeline, starting with http:// or https://.',
            '請填入執行這個流程的網頁網址，以 http:// 或 https:// 開頭。',
          )}
        </p>
      )}
      {settings && origin && !isAdded && <NotAdded origin={origin} />}
      <PaceChoice atOnce={atOnce} onChange={setAtOnce} />
      {!fork && (
        <label class="check">
          <input
            type="checkbox"
            checked={goesLive}
            onChange={({ currentTarget }) => setGoesLive(currentTarget.checked)}
          />
          {t('Go live where it differs', '不同之處改為實際呼叫')}
        </label>
      )}
      {goesLive && !fork && (
        <p class="note warning">
          {t(
            "This can cost money. A request that is not in the recording is sent to its provider, with the page's own key. The replayed and live calls are saved together as a new run.",
            '這可能會產生費用。錄製檔裡沒有的請求，會用網頁自己的金鑰送到供應商。整個過程會存成新的跑程。',
          )}
        </p>
      )}
      {cannotSave && <CannotSave />}
      <p class="muted">
        {t(
          'Calls made in a worker or in a frame of a site that is not added cannot be replayed. They are blocked, unless you go live. Calls that the site’s server makes still reach the provider.',
          '在 worker 或未加入網站的框架裡發出的呼叫無法重播；除非選擇實際呼叫，否則會被擋下。網站伺服器發出的呼叫仍會送到供應商。',
        )}
      </p>
    </Dialog>
  );
}
