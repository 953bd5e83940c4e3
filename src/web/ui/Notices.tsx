import { X } from "lucide-preact"
import { type ComponentChildren, createContext } from "preact"
import { useContext, useState } from "preact/hooks"
import { Refusal } from "./states.js"

const Report = createContext<(error: unknown) => void>(() => {})

/** Shows the refusal of an action that has no form to show it in, until it is dismissed or another action is tried. */
export const Notices = ({ children }: { readonly children: ComponentChildren }) => {
  const [error, setError] = useState<unknown>()
  return (
    <Report.Provider value={setError}>
      {children}
      {error !== undefined && (
        <div class="notice">
          <Refusal error={error} />
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => setError(undefined)}>
            <X size={16} />
          </button>
        </div>
      )}
    </Report.Provider>
  )
}

export const useAttempt = () => {
  const report = useContext(Report)
  return (action: Promise<unknown>) => action.then(() => report(undefined), report)
}

interface ActionProps {
  readonly run: () => Promise<unknown>
  readonly class?: string
  readonly label?: string
  readonly children: ComponentChildren
}

/** A button that acts in one click, once. */
export const ActionButton = ({ run, label, children, ...props }: ActionProps) => {
  const attempt = useAttempt()
  const [isBusy, setBusy] = useState(false)
  const click = async (event: MouseEvent) => {
    // By the second half of a double click, the next row's button may have moved under the pointer.
    if (isBusy || event.detail > 1) return
    setBusy(true)
    await attempt(run())
    setBusy(false)
  }
  return (
    <button type="button" class={props.class} aria-label={label} aria-disabled={isBusy} onClick={click}>
      {children}
    </button>
  )
}
