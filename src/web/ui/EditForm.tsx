import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import type { Expected } from "../../schemas/chaotic/fields.js"
import { problemOf } from "../tracker/call.js"
import { type Entries, Form } from "./Form.js"
import { label } from "./words.js"

type Values = NonNullable<Expected>

interface Props<A, Edit> {
  readonly of: A
  /** The form's fields, under the names that they have in `of`. */
  readonly read: (entries: Entries) => Edit
  readonly save: (edit: Partial<Edit> & { readonly expected: Values }) => Promise<unknown>
  readonly done: () => void
  /** Given the thing as it was when editing began, so that no live update disturbs the typing. */
  readonly children: (original: A) => ComponentChildren
}

/** Saves only the fields that were changed here, and never over another's change without first showing it. */
export const EditForm = <A extends object, Edit extends object>(props: Props<A, Edit>) => {
  const [original] = useState(props.of)
  const [theirs, setTheirs] = useState<Values>()

  const submit = async (entries: Entries) => {
    const before: Values = Object.fromEntries(Object.entries(original))
    const changes = Object.entries(props.read(entries)).filter(
      ([field, value]) => (value ?? "") !== (before[field] ?? "")
    )
    const seen = { ...before, ...theirs }
    const expected = Object.fromEntries(changes.map(([field]) => [field, seen[field] ?? null]))
    try {
      if (changes.length > 0) await props.save({ ...(Object.fromEntries(changes) as Partial<Edit>), expected })
    } catch (error) {
      const { code, details } = problemOf(error)
      if (code === "edit_conflict") setTheirs({ ...theirs, ...(details?.current as Values) })
      throw error
    }
    props.done()
  }

  return (
    <Form action={theirs ? "Replace theirs with mine" : "Save"} submit={submit} cancel={props.done}>
      {props.children(original)}
      {Object.entries(theirs ?? {}).map(([field, value]) => (
        <div key={field} class="theirs">
          <strong>Their {label(field).toLowerCase()}</strong>
          <pre>{String(value ?? "(none)")}</pre>
        </div>
      ))}
    </Form>
  )
}
