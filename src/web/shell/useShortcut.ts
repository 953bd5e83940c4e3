import { useEffect } from "preact/hooks"

/** Acts on a plain key, unless something is being typed or a dialog is open. */
export const useShortcut = (key: string, act: () => void) =>
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return
      if (event.target instanceof Element && event.target.closest("input, textarea, select, dialog")) return
      event.preventDefault()
      act()
    }
    addEventListener("keydown", listen)
    return () => removeEventListener("keydown", listen)
  }, [key, act])
