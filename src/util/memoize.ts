/** Works out a value once for each object, and keeps it for as long as that object lives. */
export function memoize<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = work(key);
      known.set(key, value);
    }
    return value as Value;
  };
}

/** Memoizes by a list's items, for a list that is rebuilt from the same objects each time. */
export function memoizeByItems<Item extends object, Value>(work: (items: Item[]) => Value): (items: Item[]) => Value {
  interface Node {
    result?: { value: Value };
    next?: (item: Item) => Node;
  }
  const root: Node = {};
  return (items) => {
    let node = root;
    for (const item of items) {
      node.next ??= memoize(emptyNode);
      node = node.next(item);
    }
    node.result ??= { value: work(items) };
    return node.result.value;
  };
}

const emptyNode = () => ({});
