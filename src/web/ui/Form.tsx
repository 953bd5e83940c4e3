import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import { Refusal } from "./states.js"

/** What was entered in a form, by field name. */
const entriesOf = (form: HTMLFormElement) => {
  const data = new FormData(form)
  const text = (name: string) => String(data.get(name) ?? "")
  return {
    text,
    /** An empty field is null. */
    optional: (name: string) => text(name) || null,
    number: (name: string) => (text(name) === "" ? null : Number(text(name))),
    checked: (name: string) => data.has(name),
    choice: <A extends string>(name: string, choices: ReadonlyArray<A>) =>
      choices.find((choice) => choice === text(name))
  }
}

export type Entries = ReturnType<typeof entriesOf>

export interface FormProps {
  /** The label of the button. */
  readonly action: string
  readonly submit: (entries: Entries) => Promise<unknown>
  readonly cancel?: () => void
  readonly isDangerous?: boolean
  readonly children?: ComponentChildren
}

/** A form that keeps what was typed, and says why, when the server refuses it. Ctrl-Enter sends it from any field. */
export const Form = ({ action, submit, cancel, isDangerous, children }: FormProps) => {
  const [state, setState] = useState<{ readonly isBusy?: boolean; readonly error?: unknown }>({})
  const send = async (form: HTMLFormElement) => {
    setState({ isBusy: true })
    try {
      await submit(entriesOf(form))
      form.reset()
      setState({})
    } catch (error) {
      setState({ error })
    }
  }
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault()
        if (!state.isBusy) send(event.currentTarget)
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit()
      }}
    >
      {children}
      {state.error !== undefined && <Refusal error={state.error} />}
      <div class="row buttons">
        {cancel && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
        <button type="submit" class={isDangerous ? "danger" : "primary"} aria-disabled={state.isBusy}>
          {action}
        </button>
      </div>
    </form>
  )
}
