import type { InputHTMLAttributes, TextareaHTMLAttributes } from "preact"
import { useEffect, useId, useRef, useState } from "preact/hooks"
import { label as labelOf } from "./words.js"

interface Labelled {
  readonly label: string
  /** Keeps the label for screen readers only. */
  readonly isBare?: boolean
}

const Label = ({ label, isBare, id }: Labelled & { readonly id: string }) => (
  <label for={id} class={isBare ? "unseen" : undefined}>
    {label}
  </label>
)

/** The `autofocus` attribute works only once a page, and in dialogs. */
const useFocus = <E extends HTMLElement>(isWanted: unknown) => {
  const ref = useRef<E>(null)
  useEffect(() => {
    if (isWanted) ref.current?.focus()
  }, [])
  return ref
}

export const Input = ({ label, isBare, ...props }: Labelled & InputHTMLAttributes<HTMLInputElement>) => {
  const id = useId()
  return (
    <div class={props.type === "checkbox" ? "field check" : "field"}>
      <Label {...{ label, isBare, id }} />
      <input id={id} ref={useFocus<HTMLInputElement>(props.autofocus)} autocomplete="off" {...props} />
    </div>
  )
}

export const TextArea = ({ label, isBare, ...props }: Labelled & TextareaHTMLAttributes<HTMLTextAreaElement>) => {
  const id = useId()
  return (
    <div class="field">
      <Label {...{ label, isBare, id }} />
      <textarea id={id} ref={useFocus<HTMLTextAreaElement>(props.autofocus)} rows={3} {...props} />
    </div>
  )
}

export type Option = string | { readonly id: string; readonly name: string }

interface SelectProps extends Labelled {
  readonly options: ReadonlyArray<Option>
  /** What the empty choice is called, if there is one. */
  readonly none?: string
  readonly name?: string
  /** With `choose`, the value that is shown. Without it, in a form, the first value. */
  readonly value?: string | null
  readonly choose?: (value: string) => unknown
}

export const Select = ({ label, isBare, options, none, name, value, choose }: SelectProps) => {
  const id = useId()
  // What was picked stays in view while it is being saved.
  const [picked, setPicked] = useState<string>()
  const all = options.map((option) => (typeof option === "string" ? { id: option, name: labelOf(option) } : option))
  const pick = async (choice: string) => {
    setPicked(choice)
    if (choose) await Promise.resolve(choose(choice)).finally(() => setPicked(undefined))
  }
  return (
    <div class="field">
      <Label {...{ label, isBare, id }} />
      <select
        id={id}
        name={name}
        value={picked ?? value ?? (none === undefined ? all[0]?.id : "")}
        onChange={({ currentTarget }) => pick(currentTarget.value)}
      >
        {none !== undefined && <option value="">{none}</option>}
        {all.map((option) => (
          <option key={option.id} value={option.id}>
            {option.name}
          </option>
        ))}
      </select>
    </div>
  )
}
