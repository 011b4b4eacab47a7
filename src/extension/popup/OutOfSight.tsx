import type { OutOfSight as Sight } from '../protocol/messages.ts';
import { askToAddSite, removeSite } from '../protocol/sites.ts';
import { t } from './language.ts';

function Workers({ hasWorkers }: { hasWorkers: boolean }) {
  return (
    <p>
      {hasWorkers
        ? t(
            'This page seems to use a worker, whose calls are not recorded. ',
            '這個頁面似乎用了 worker，在其中發出的呼叫不會被錄製。',
          )
        : t(
            'This page has a service worker, whose own calls are not recorded. ',
            '這個頁面有 service worker，它自行發出的呼叫不會被錄製。',
          )}
      {t('Use ', '要錄到這些呼叫，請讓它們經過 ')}
      <code>crew-recorder record --proxy</code>
      {t(', or import a HAR saved in DevTools.', '，或在 DevTools 儲存 HAR 再匯入檢視器。')}
    </p>
  );
}

/**
 * Warns of workers and frames whose calls are not recorded, and says what to do. It renders nothing if the tab has
 * none.
 */
export function OutOfSight({ sight, sites, origin }: { sight: Sight; sites: string[]; origin: string }) {
  const { hasWorkers, hasServiceWorker } = sight;
  const frames = sight.frameOrigins.filter((framed) => framed !== origin);
  const unseen = frames.filter((framed) => !sites.includes(framed));
  return (
    <>
      {(hasWorkers || hasServiceWorker || unseen.length > 0) && (
        <section class="out-of-sight">
          <h2>{t('Some calls may not be recorded', '有些呼叫可能不會被錄製')}</h2>
          {(hasWorkers || hasServiceWorker) && <Workers hasWorkers={hasWorkers} />}
          {unseen.length > 0 && (
            <p>
              {t(
                'To record a frame from another site, add that site and reload.',
                '來自其他網站的框架，要加入該網站並重新載入後才會錄製。',
              )}
            </p>
          )}
          {unseen.map((framed) => (
            <button key={framed} type="button" class="frame-site" onClick={() => askToAddSite(framed)}>
              {t(`Record ${framed} too`, `也錄製 ${framed}`)}
            </button>
          ))}
        </section>
      )}
      {frames
        .filter((framed) => sites.includes(framed))
        .map((framed) => (
          <button key={framed} type="button" class="frame-site" onClick={() => removeSite(framed)}>
            {t(`Stop recording ${framed}`, `停止錄製 ${framed}`)}
          </button>
        ))}
    </>
  );
}
