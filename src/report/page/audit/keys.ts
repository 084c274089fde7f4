import { useLayoutEffect } from "preact/hooks";

/** Acts on a bare key, unless it is being typed into the search field. */
export function useKey(key: string, act: () => void): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const isTyped = event.target instanceof HTMLInputElement;
      if (event.key !== key || isTyped || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [key, act]);
}
