import type { Node } from 'jsonc-parser';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { addTo } from '../../../src/util/group-by.ts';
import { patternOf } from '../../../src/util/search.ts';
import { count } from '../../../src/util/text.ts';
import { CopyButton } from '../components.tsx';
import { findHighlights, type Highlight, useHighlightPatterns } from '../highlights.tsx';
import { LongText } from '../LongText.tsx';
import { t } from '../language.ts';
import { SourceToggle, showsSource } from './as-written.tsx';
import { JsonNode, type Tree } from './JsonNode.tsx';
import { initiallyOpenNodes, MAX_MATCHES, type Match, matchesIn, withAncestors } from './json-tree.ts';

const CHARACTERS_A_ROW = 40;
const MAX_QUERY = 200;
/** Only this many matches are unfolded at first. The others unfold when the user steps to them. */
const UNFOLDED_MATCHES = 20;

type Marked = Match & Highlight;

function Stepper({ query, at, total, step }: { query: string; at: number; total: number; step(by: number): void }) {
  const all = count(total) + (total >= MAX_MATCHES ? '+' : '');
  return (
    <>
      <span role="status">{query && (total ? `${count(at + 1)} / ${all}` : t('No match', '找不到'))}</span>
      {total > 1 && (
        <>
          <button type="button" aria-label={t('Previous match', '上一個符合處')} onClick={() => step(-1)}>
            ↑
          </button>
          <button type="button" aria-label={t('Next match', '下一個符合處')} onClick={() => step(1)}>
            ↓
          </button>
        </>
      )}
    </>
  );
}

export function JsonView({ text, root, preview }: { text: string; root: Node; preview: number }) {
  const sought = useHighlightPatterns();
  const box = useRef<HTMLDivElement>(null);
  const [{ query, at }, setSearch] = useState({ query: '', at: 0 });
  const [toggled, setToggled] = useState(new Map<Node, boolean>());
  const matches = useMemo(() => (query ? matchesIn(text, root, patternOf(query.trim() || query)) : []), [root, query]);
  const asked = useMemo(
    () => sought.flatMap(({ pattern, kind }) => matchesIn(text, root, pattern).map((match) => ({ ...match, kind }))),
    [root, sought],
  );
  const marked: Marked[] = query
    ? matches.map((match, position) => ({ ...match, kind: position === at ? 'current' : 'match' }))
    : asked;
  const marks = new Map<Node, Highlight[]>();
  for (const mark of marked.toSorted((a, b) => a.span[0] - b.span[0])) addTo(marks, mark.node, mark);
  const path = withAncestors(marked[query ? at : 0]?.node);
  const opening = useMemo(() => initiallyOpenNodes(root, preview / CHARACTERS_A_ROW), [root, preview]);
  const unfolded = new Set([...path, ...marked.slice(0, UNFOLDED_MATCHES).flatMap(({ node }) => withAncestors(node))]);
  const isOpen = (node: Node) => toggled.get(node) ?? (unfolded.has(node) || opening.has(node));
  const tree: Tree = {
    text,
    marks,
    path,
    isOpen,
    toggle: (node) => setToggled(new Map(toggled).set(node, !isOpen(node))),
  };
  function search(wanted: string, position: number) {
    setSearch({ query: wanted, at: position });
    setToggled(new Map([...toggled].filter(([, open]) => open)));
  }
  const step = (by: number) => search(query, (at + by + matches.length) % (matches.length || 1));
  useEffect(() => {
    box.current?.querySelector('mark.current')?.scrollIntoView({ block: 'nearest' });
  }, [query, at]);

  // Show the form in which the highlight can be seen. A match that spans keys exists only in the source, and one behind
  // escapes only in the tree.
  const isMarkedAsWritten = useMemo(() => findHighlights(text, sought).length > 0, [text, sought]);
  const showsText = !query && (isMarkedAsWritten === asked.length > 0 ? showsSource.value : isMarkedAsWritten);
  return (
    <div class="model-text json" ref={box}>
      <div class={query ? 'text-tools searching' : 'text-tools'}>
        <input
          type="search"
          aria-label={t('Search this JSON', '搜尋這段 JSON')}
          placeholder={t('Search', '搜尋')}
          maxLength={MAX_QUERY}
          value={query}
          onInput={({ currentTarget }) => search(currentTarget.value, 0)}
          onKeyDown={({ key, shiftKey, isComposing }) => key === 'Enter' && !isComposing && step(shiftKey ? -1 : 1)}
        />
        <Stepper query={query} at={at} total={matches.length} step={step} />
        {!query && <CopyButton label={t('Copy JSON', '複製 JSON')} text={() => text} />}
        {!query && <SourceToggle />}
      </div>
      {showsText ? (
        <LongText text={text} preview={preview} />
      ) : (
        <div class="text json-tree">
          <JsonNode tree={tree} member={root} />
        </div>
      )}
    </div>
  );
}
