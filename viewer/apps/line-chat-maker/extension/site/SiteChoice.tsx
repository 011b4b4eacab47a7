import { useState } from 'preact/hooks';
import { openSite, RUNS_PATH, type Site } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { store } from '../../../../../src/extension/store.ts';
import { readSetting, writeSetting } from '../../../../../src/store/settings.ts';
import type { Bytes } from '../../../../../src/util/bytes.ts';
import { explain, type Text } from '../../../../../src/util/text.ts';
import { ErrorMessage, FileButton } from '../../../../shared/components.tsx';
import { bytesOfFile } from '../../../../shared/files.ts';
import { t } from '../../../../shared/language.ts';
import { useAsync } from '../../../../shared/use-async.ts';
import { canPickFolder, listOnlyFolder, pickedFolder } from './folders.ts';

const WRITE = { mode: 'readwrite' } as const;

export interface ChosenSite {
  site: Site | null;
  /** True if the browser cannot write to a folder, so the changes are downloaded as a zip. */
  asZip: boolean;
  handle: FileSystemDirectoryHandle | null;
  error: Text | undefined;
  /** Runs a step that changes the choice or the site, then reads the site again. */
  change(step: () => Promise<unknown>): Promise<void>;
  reload(): void;
  chooseList(runs: Bytes): void;
}

export function useSite(): ChosenSite {
  const [list, chooseList] = useState<Bytes | null>(null);
  const [attempts, setAttempts] = useState<{ error?: Text }>({});
  const { value: handle = null } = useAsync(() => readSetting(store, 'siteFolder'), [attempts]);
  const opened = useAsync(async () => {
    if (list) return openSite(listOnlyFolder(list));
    // After a browser restart, the user must allow access to a remembered folder again.
    return handle && (await handle.queryPermission?.(WRITE)) !== 'prompt' ? openSite(pickedFolder(handle)) : null;
  }, [handle, list]);
  const wasCancelled = (error: unknown) => error instanceof DOMException && error.name === 'AbortError';
  return {
    site: opened.value ?? null,
    asZip: list !== null,
    handle,
    error: attempts.error ?? opened.error,
    change: (step) =>
      step().then(
        () => setAttempts({}),
        (error) => setAttempts(wasCancelled(error) ? {} : { error: explain(error) }),
      ),
    reload: () => setAttempts((before) => ({ ...before })),
    chooseList,
  };
}

/** A folder that is not the site is not remembered. */
async function pickFolder(): Promise<void> {
  const handle = await showDirectoryPicker({ id: 'site', ...WRITE });
  await openSite(pickedFolder(handle));
  await writeSetting(store, 'siteFolder', handle);
}

export function SiteChoice({ chosen: { site, handle, error, change, chooseList } }: { chosen: ChosenSite }) {
  return (
    <div class="stack tight">
      {canPickFolder() ? (
        <div class="row">
          <span>
            {handle ? (
              <>
                {t('Site folder: ', '網站資料夾：')}
                <strong>{handle.name}</strong>
              </>
            ) : (
              t('Choose your checkout of ai-crew-lab. It is remembered.', '請選擇 ai-crew-lab 的資料夾，之後會記住。')
            )}
          </span>
          {handle && !site && !error && (
            <button type="button" onClick={() => change(() => handle.requestPermission(WRITE))}>
              {t('Allow access', '允許存取')}
            </button>
          )}
          <button type="button" onClick={() => change(pickFolder)}>
            {handle ? t('Change folder', '更換資料夾') : t('Choose folder', '選擇資料夾')}
          </button>
        </div>
      ) : (
        <>
          <p>
            {t(
              `This browser cannot write to a folder. Choose the site's ${RUNS_PATH}, and you get a zip to unpack over the repo.`,
              `這個瀏覽器無法寫入資料夾。請選擇網站的 ${RUNS_PATH}，你會得到一個 zip，解壓縮到 repo 即可。`,
            )}
          </p>
          <FileButton
            label={t('Choose runs.json', '選擇 runs.json')}
            accept=".json"
            onFiles={([file]) => file && change(() => bytesOfFile(file).then(chooseList))}
          />
        </>
      )}
      <ErrorMessage error={error} />
    </div>
  );
}
