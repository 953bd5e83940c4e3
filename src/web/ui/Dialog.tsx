import type { ComponentChildren } from "preact"
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks"
import { Form } from "./Form.js"

interface DialogProps {
  readonly title: string
  readonly close: () => void
  readonly children: ComponentChildren
}

/** A modal dialog. Escape closes it until something has been typed; from then on only its buttons do. */
export const Dialog = ({ title, close, children }: DialogProps) => {
  const id = useId()
  const ref = useRef<HTMLDialogElement>(null)
  const hasTyping = useRef(false)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    // Closing, unlike removal, gives the focus back to what opened it.
    return () => dialog?.close()
  }, [])
  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      onClose={close}
      onInput={() => {
        hasTyping.current = true
      }}
      onKeyDown={(event) => {
        if (event.key === "Escape" && hasTyping.current) event.preventDefault()
      }}
    >
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  )
}

interface OpenerProps {
  readonly button: ComponentChildren
  readonly title: string
  readonly class?: string
  /** The button's name, when its text alone would not say what it acts on. */
  readonly label?: string
  readonly children: (close: () => void) => ComponentChildren
}

export const DialogButton = ({ button, title, label, children, ...props }: OpenerProps) => {
  const [isOpen, setOpen] = useState(false)
  const close = () => setOpen(false)
  return (
    <>
      <button type="button" class={props.class} aria-label={label} onClick={() => setOpen(true)}>
        {button}
      </button>
      {isOpen && <Dialog {...{ title, close }}>{children(close)}</Dialog>}
    </>
  )
}

interface ConfirmProps {
  readonly verb: string
  readonly what: string
  readonly run: () => Promise<unknown>
  /** What follows from it. */
  readonly children: ComponentChildren
}

/** A button for something that cannot be undone. */
export const ConfirmButton = ({ verb, what, run, children }: ConfirmProps) => (
  <DialogButton class="plain" button={verb} label={`${verb} ${what}`} title={`${verb} ${what}?`}>
    {(close) => (
      <Form action={verb} isDangerous submit={() => run().then(close)} cancel={close}>
        <p>{children}</p>
      </Form>
    )}
  </DialogButton>
)
