// Small pieces that every view is made of.
import type { ComponentChildren } from 'preact';
import { useErrorBoundary, useState } from 'preact/hooks';
import { explain, type Text } from '../../src/util/text.ts';
import { language, switchLanguage, t, tr } from './language.ts';
import { useTabStrip } from './tab-strip.ts';

type Children = { children: ComponentChildren };
export type Tone = 'error' | 'warning' | 'good' | 'plain';

export const Tag = ({ tone = 'plain', children }: Children & { tone?: Tone }) => (
  <span class={`tag ${tone}`}>{children}</span>
);

export const ErrorMessage = ({ error }: { error: Text | null | undefined }) =>
  error ? (
    <p class="note error" role="alert">
      {tr(error)}
    </p>
  ) : null;

export const Loading = () => <progress aria-label={t('Loading', '載入中')} />;

type CardProps = Children & { title: ComponentChildren; aside?: ComponentChildren; [data: `data-${string}`]: unknown };

export function Card({ title, aside, children, ...data }: CardProps) {
  return (
    <section class="card stack tight" {...data}>
      <div class="row">
        <h2>{title}</h2>
        {aside}
      </div>
      <ErrorBoundary>{children}</ErrorBoundary>
    </section>
  );
}

/** Shows an error in place of a part that fails to render, so that the rest of the page still works. */
export function ErrorBoundary({ children }: Children) {
  const [error] = useErrorBoundary((cause) => console.error('A view crashed:', cause));
  return error ? (
    <p class="note error">
      {t('This part cannot be shown: ', '這個部分無法顯示：')}
      {tr(explain(error))}
    </p>
  ) : (
    children
  );
}

/** Draws its content only once opened. */
export function Fold({ title, open = false, children }: Children & { title: ComponentChildren; open?: boolean }) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div class="stack tight">{children}</div>}
    </details>
  );
}

export function Tabs({
  label,
  current,
  tabs,
  lined,
}: {
  label: string;
  current: string;
  tabs: [id: string, name: string, address: string][];
  lined?: boolean;
}) {
  const strip = useTabStrip(current);
  return (
    <nav ref={strip} class={lined ? 'tabs lined' : 'tabs grow'} aria-label={label}>
      {tabs.map(([id, name, address]) => (
        <a key={id} href={address} aria-current={id === current ? 'page' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

export const Figures = ({ figures }: { figures: [name: string, value: ComponentChildren][] }) => (
  <dl class="figures">
    {figures.map(([name, value]) => (
      <div key={name}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

export const LanguageSwitch = () => (
  <button type="button" lang={language.value === 'en' ? 'zh-Hant-TW' : 'en'} onClick={switchLanguage}>
    {t('中文', 'English')}
  </button>
);

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<string | null>(null);
  async function copy() {
    setOutcome(
      await navigator.clipboard.writeText(text()).then(
        () => t('Copied', '已複製'),
        () => t('Could not copy', '無法複製'),
      ),
    );
    setTimeout(() => setOutcome(null), 1500);
  }
  return (
    <button type="button" aria-live="polite" onClick={copy}>
      {outcome ?? label}
    </button>
  );
}

export function FileButton(props: {
  label: string;
  accept?: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
}) {
  const { label, onFiles, ...input } = props;
  return (
    <span>
      <button type="button" onClick={({ currentTarget }) => (currentTarget.nextElementSibling as HTMLElement).click()}>
        {label}
      </button>
      <input
        type="file"
        hidden
        aria-label={label}
        {...input}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          currentTarget.value = '';
          if (files.length > 0) onFiles(files);
        }}
      />
    </span>
  );
}

export const ShowMore = ({ onClick }: { onClick(): void }) => (
  <button type="button" onClick={onClick}>
    {t('Show more', '顯示更多')}
  </button>
);
