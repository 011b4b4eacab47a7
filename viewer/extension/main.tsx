import { render } from 'preact';
import { App } from '../App.tsx';
import { keepBadgesCurrent } from './badges.ts';
import { removeStagedArchive } from './storage/staged-archive.ts';
import { clearFormsOnWipe } from './storage/unfinished-forms.ts';
import '../styles/index.css';
import '../styles/app.css';
import '../styles/compare.css';
import { setHost } from '../host/host.ts';
import { extensionHost } from './host.ts';

const STAGED_ARCHIVE_KEEPS_MS = 60 * 60_000;

setHost(extensionHost);
render(<App />, document.body);
clearFormsOnWipe();
keepBadgesCurrent();
// A private window has no private file system, so a failure here means there is nothing to remove.
removeStagedArchive(STAGED_ARCHIVE_KEEPS_MS).catch(() => {});
