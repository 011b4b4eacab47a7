import { useState } from 'preact/hooks';
import type { CallSite } from '../../src/model/recording.ts';
import { asString } from '../../src/util/json.ts';
import { hostOf } from '../../src/util/urls.ts';
import { Dialog } from '../shared/Dialog.tsx';
import { Field, SelectField } from '../shared/Field.tsx';
import { t } from '../shared/language.ts';
import { useAsync } from '../shared/use-async.ts';
import { useRun } from './context.ts';
import { EDITORS, editorHref, editorSettings, isAbsoluteFolder, saveEditorSettings } from './editor-link.ts';

interface DialogProps {
  file: string;
  /** The key under which the folder is saved. It is null where the server has found the folder. */
  project: string | null;
  onClose(): void;
}

function EditorDialog({ file, project, onClose }: DialogProps) {
  const { editor: savedEditor, folders } = editorSettings.value;
  const [editor, setEditor] = useState(savedEditor);
  const [folder, setFolder] = useState(asString(folders[project ?? '']));
  const save = () =>
    saveEditorSettings({ editor, folders: project === null ? folders : { ...folders, [project]: folder.trim() } });
  return (
    <Dialog
      title={t('Open code in your editor', '在編輯器開啟程式碼')}
      confirm={t('Save', '儲存')}
      ready={project === null || isAbsoluteFolder(folder.trim())}
      onConfirm={save}
      onClose={onClose}
    >
      {project !== null && (
        <>
          <Field
            label={t('The full path of the project’s folder', '專案資料夾的完整路徑')}
            placeholder="/home/me/project"
            value={folder}
            onValue={setFolder}
          />
          <p class="muted">
            {t(
              `It is the folder from which ${file} is found. It is kept in this browser, and never in a recording.`,
              `也就是能找到 ${file} 的那個資料夾。它只存在這個瀏覽器裡，不會寫進錄製檔。`,
            )}
          </p>
        </>
      )}
      <SelectField
        label={t('Editor', '編輯器')}
        value={editor}
        options={[...EDITORS.keys()].map((name) => [name, name])}
        onValue={setEditor}
      />
    </Dialog>
  );
}

/** A line of the user's code, as a link to their editor. On a standalone page it is only text. */
export function CallSiteLink({ site }: { site: CallSite }) {
  const { id, run, findProjectFolder } = useRun();
  const [isEditing, setEditing] = useState(false);
  const found = useAsync(async () => (await findProjectFolder?.(site.file)) ?? null, [id, site.file]).value;
  const project = hostOf(run.recording.page ?? '');
  const { editor, folders } = editorSettings.value;
  const address = findProjectFolder && editorHref(editor, found ?? asString(folders[project]), site);
  const place = <code>{`${site.file}:${site.line}`}</code>;
  return (
    <span class="call-line call-site">
      {address ? (
        <a href={address} title={t(`Open in ${editor}`, `在 ${editor} 開啟`)}>
          {place}
        </a>
      ) : (
        place
      )}
      {site.function && <span class="muted">{t(`in ${site.function}`, `位於 ${site.function}`)}</span>}
      {findProjectFolder && (
        <button type="button" class="quiet" onClick={() => setEditing(true)}>
          {address ? t('Editor settings', '編輯器設定') : t('Link to your editor', '連結到編輯器')}
        </button>
      )}
      {isEditing && (
        <EditorDialog file={site.file} project={found ? null : project} onClose={() => setEditing(false)} />
      )}
    </span>
  );
}
