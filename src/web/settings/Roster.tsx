import type { UseQueryResult } from "@tanstack/preact-query"
import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import type { Page } from "../../schemas/chaotic/fields.js"
import { DialogButton } from "../ui/Dialog.js"
import { type Entries, Form } from "../ui/Form.js"
import { Panel } from "../ui/Page.js"
import { Secret } from "../ui/Secret.js"
import { Loaded } from "../ui/states.js"

interface RosterProps<A> {
  readonly title: string
  readonly from: UseQueryResult<Page<A>>
  readonly actions?: ComponentChildren
  readonly empty?: ComponentChildren
  readonly children: (item: A) => ComponentChildren
}

/** A panel of settings with a row for each item. */
export const Roster = <A extends { readonly id: string }>({
  title,
  from,
  actions,
  empty,
  children
}: RosterProps<A>) => (
  <Panel title={title} actions={actions}>
    <Loaded from={from}>
      {({ items }) =>
        items.length === 0 ? (
          empty
        ) : (
          <ul class="rows">
            {items.map((item) => (
              <li key={item.id} class="line">
                {children(item)}
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  </Panel>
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
