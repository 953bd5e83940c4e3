import { Input } from "./fields.js"

interface Props {
  readonly label: string
  readonly value: string
  readonly done: () => void
}

/** The one showing of a new key or invitation. */
export const Secret = ({ label, value, done }: Props) => (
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
