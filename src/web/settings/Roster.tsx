import type { ComponentChildren } from "preact"
import { Panel } from "../ui/Page.js"
import { Rows, type RowsProps } from "../ui/Rows.js"

interface RosterProps<A> extends RowsProps<A> {
  readonly title: string
  readonly actions?: ComponentChildren
}

/** A panel of settings with a row for each item. */
export const Roster = <A extends { readonly id: string }>({ title, actions, ...rows }: RosterProps<A>) => (
  <Panel title={title} actions={actions}>
    <Rows {...rows} />
  </Panel>
)
