import { render } from 'preact';
import { App } from './app/App.tsx';
import './styles/index.css';
import './styles/app.css';

render(<App />, document.body);
