import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import { DialogButton } from "../ui/Dialog.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input } from "../ui/fields.js"

interface SecretProps {
  readonly label: string
  readonly value: string
  readonly done: () => void
}

/** The one showing of a new key or invitation. */
const Secret = ({ label, value, done }: SecretProps) => (
  <div class="form">
    <Input
      label={label}
      class="mono"
      value={value}
      readOnly
      autofocus
      onFocus={(event) => event.currentTarget.select()}
    />
    <p class="quiet">Copy it now: it is not shown again.</p>
    <div class="row buttons">
      <button type="button" class="primary" onClick={done}>
        Done
      </button>
    </div>
  </div>
)

interface MintProps {
  readonly title: string
  /** What the secret is called. */
  readonly secret: string
  readonly mint: (entries: Entries) => Promise<string>
  readonly children: ComponentChildren
}

const MintForm = ({ secret, mint, children, close }: MintProps & { readonly close: () => void }) => {
  const [value, setValue] = useState<string>()
  return value === undefined ? (
    <Form action="Create" submit={(entries) => mint(entries).then(setValue)} cancel={close}>
      {children}
    </Form>
  ) : (
    <Secret label={secret} value={value} done={close} />
  )
}

/** Asks for what a new secret needs, makes it, and shows it. */
export const MintButton = (props: MintProps) => (
  <DialogButton button={props.title} title={props.title}>
    {(close) => <MintForm {...props} close={close} />}
  </DialogButton>
)
