import { render } from 'preact';
import { App } from '../App.tsx';
import { setHost } from '../host/host.ts';
import { changes } from './connection.ts';
import { servedHost } from './host.ts';
import '../styles/index.css';
import '../styles/app.css';
import '../styles/compare.css';

setHost(servedHost);
changes.ready.then(() => render(<App />, document.body));
