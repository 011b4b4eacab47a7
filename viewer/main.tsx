import { render } from 'preact';
import { App } from './app/App.tsx';
import { removeStagedArchive } from './app/archive.ts';
import { openFiles } from './app/opened-files.ts';
import './styles/index.css';
import './styles/app.css';

const STAGED_ARCHIVE_KEEPS_MS = 60 * 60_000;

render(<App />, document.body);
Object.assign(window, { openFiles });
// Private windows have no such file system, and then there is nothing to remove.
removeStagedArchive(STAGED_ARCHIVE_KEEPS_MS).catch(() => {});
