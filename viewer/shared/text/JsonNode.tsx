import type { Node } from 'jsonc-parser';
import { useState } from 'preact/hooks';
import { count, plural } from '../../../src/util/text.ts';
import { CopyButton } from '../components.tsx';
import { type Highlight, withHighlights } from '../highlights.tsx';
import { LongText } from '../LongText.tsx';
import { t } from '../language.ts';
import { displayText, memberValue, sourceOf } from './json-tree.ts';

const PAGE = 100;
const LONG_VALUE = 300;
const GLIMPSE = 80;

export interface Tree {
  text: string;
  marks: Map<Node, Highlight[]>;
  /** The current match and its ancestors. */
  path: Node[];
  isOpen(node: Node): boolean;
  toggle(node: Node): void;
}

function Leaf({ tree: { text, marks }, node, kind }: { tree: Tree; node: Node; kind: string }) {
  const [shown, own] = [displayText(text, node), marks.get(node) ?? []];
  if (shown.length > LONG_VALUE) return <LongText text={shown} preview={LONG_VALUE} marks={own} />;
  const quote = node.type === 'string' && (kind !== 'key' || !shown) && '"';
  return (
    <span class={`json-${kind}`}>
      {quote}
      {withHighlights(shown, own)}
      {quote}
    </span>
  );
}

/** Shows one page of members at a time, so that a large value does not render thousands of rows. */
function Members({ tree, node }: { tree: Tree; node: Node }) {
  const members = node.children ?? [];
  const onPath = tree.path[tree.path.indexOf(node) - 1];
  const [turned, setTurned] = useState<{ page: number; onPath?: Node } | null>(null);
  const page =
    turned && turned.onPath === onPath ? turned.page : Math.floor((onPath ? members.indexOf(onPath) : 0) / PAGE);
  const [start, end] = [page * PAGE, Math.min(members.length, (page + 1) * PAGE)];
  return (
    <div class="json-members">
      {members.length > PAGE && (
        <div class="text-tools json-pages">
          <button type="button" disabled={page === 0} onClick={() => setTurned({ page: page - 1, onPath })}>
            {t('Earlier', '前一段')}
          </button>
          {count(start + 1)}–{count(end)} / {count(members.length)}
          <button type="button" disabled={end === members.length} onClick={() => setTurned({ page: page + 1, onPath })}>
            {t('Later', '後一段')}
          </button>
        </div>
      )}
      {members.slice(start, end).map((member, position) => (
        <JsonNode key={member.offset} tree={tree} member={member} index={start + position} />
      ))}
    </div>
  );
}

function sizeOf({ type, children: { length } = [] }: Node): string {
  return type === 'array'
    ? `[${t(plural(length, 'item'), `${count(length)} 項`)}]`
    : `{${t(plural(length, 'key'), `${count(length)} 個鍵`)}}`;
}

/** Renders an object's property, an array's item, or the root value. */
export function JsonNode({ tree, member, index }: { tree: Tree; member: Node; index?: number }) {
  const node = memberValue(member);
  const key = member.type === 'property' ? member.children?.[0] : undefined;
  const name = key ? <Leaf tree={tree} node={key} kind="key" /> : <span class="json-aside">{index}</span>;
  const folds = Boolean(node.children?.length);
  const isOpen = folds && tree.isOpen(node);
  const label = (
    <>
      {name}
      {index !== undefined && ': '}
    </>
  );
  return (
    <>
      <div class="json-row">
        {folds ? (
          <button type="button" class="json-fold" aria-expanded={isOpen} onClick={() => tree.toggle(node)}>
            {label}
            <span class="json-aside">
              {sizeOf(node)} {!isOpen && tree.text.slice(node.offset, node.offset + Math.min(GLIMPSE, node.length))}
              {!isOpen && node.length > GLIMPSE && '…'}
            </span>
          </button>
        ) : (
          <div class="json-leaf">
            {label}
            <Leaf tree={tree} node={node} kind={node.type} />
          </div>
        )}
        {index !== undefined && (
          <span class="text-tools json-copy">
            <CopyButton
              label={t('Copy', '複製')}
              text={() => (node.children ? sourceOf(tree.text, node) : displayText(tree.text, node))}
            />
          </span>
        )}
      </div>
      {isOpen && <Members tree={tree} node={node} />}
    </>
  );
}
