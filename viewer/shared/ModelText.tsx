import { useMemo } from 'preact/hooks';
import { LongText } from './LongText.tsx';
import { JsonView } from './text/JsonView.tsx';
import { readJsonTree } from './text/json-tree.ts';
import { MarkdownView } from './text/MarkdownView.tsx';

/** JSON up to this length is shown as text instead of as a tree. */
const ONE_LINE = 60;

interface Props {
  text: string;
  /** About how many characters show before "Show more". */
  preview?: number;
}

function TreeOr({ text, preview = 3000, isProse }: Props & { isProse: boolean }) {
  const root = useMemo(() => readJsonTree(text), [text]);
  if (root && (text.length > ONE_LINE || text.includes('\\')))
    return <JsonView key={text} text={text} root={root} preview={preview} />;
  // Broken JSON must be shown exactly, and Markdown rendering would remove its escapes.
  const looksLikeJson = root !== undefined || /^\s*(\[\s*)?\{\s*"/.test(text);
  return isProse && !looksLikeJson ? (
    <MarkdownView text={text} preview={preview} />
  ) : (
    <LongText text={text} preview={preview} />
  );
}

/** What a model wrote or was told: JSON as a tree, and the rest as Markdown. */
export const ModelText = (props: Props) => <TreeOr {...props} isProse />;

/** What a program wrote: JSON as a tree, and the rest as written. */
export const DataText = (props: Props) => <TreeOr {...props} isProse={false} />;
