// The entry of a standalone page: the same views, on data embedded in the page.
import { render } from 'preact';
import { DATA_ELEMENT_ID, unpackShowcase } from '../../src/export/showcase/pack.ts';
import { explain } from '../../src/util/text.ts';
import { ErrorMessage } from '../shared/components.tsx';
import { ShowcaseApp } from './ShowcaseApp.tsx';
import '../styles/index.css';
import '../styles/standalone.css';

const root = document.body.appendChild(document.createElement('div'));

unpackShowcase(document.getElementById(DATA_ELEMENT_ID)?.textContent ?? '').then(
  (showcase) => render(<ShowcaseApp showcase={showcase} />, root),
  (error) => render(<ErrorMessage error={explain(error)} />, root),
);
