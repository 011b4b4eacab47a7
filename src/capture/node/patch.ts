/** Replaces a method. The replacement keeps the name, the length and the properties of the original. */
export function wrapMethod<Self extends object>(
  owner: Self,
  name: string | symbol,
  wrapper: (self: Self, args: unknown[], original: (...args: unknown[]) => unknown) => unknown,
): void {
  const value = new Proxy(Reflect.get(owner, name) as (...args: unknown[]) => unknown, {
    apply: (original, self, args) => wrapper(self, args, (...given) => Reflect.apply(original, self, given)),
  });
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

/** Calls `observe` before a method. A fault of ours there never reaches the program. */
export function observeMethod<Self extends object>(
  owner: Self,
  name: string,
  observe: (self: Self, args: unknown[]) => void,
): void {
  wrapMethod(owner, name, (self, args, original) => {
    try {
      observe(self, args);
    } catch {}
    return original(...args);
  });
}

/** undici keeps its state under symbols that it does not export. */
export const symbolNamed = (owner: object, description: string): symbol | undefined =>
  Object.getOwnPropertySymbols(owner).find((symbol) => symbol.description === description);
