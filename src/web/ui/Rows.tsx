import type { UseQueryResult } from "@tanstack/preact-query"
import type { ComponentChildren } from "preact"
import { useState } from "preact/hooks"
import type { InputOf, OperationName } from "../../schemas/chaotic/contract.js"
import type { Page } from "../../schemas/chaotic/fields.js"
import { useRead } from "../tracker/queries.js"
import { Loaded } from "./states.js"

/** Reads a list that grows by `step` on request, and gives the button that grows it. */
export const useGrowingList = <N extends OperationName>(name: N, input: InputOf<N>, step: number) => {
  const [limit, setLimit] = useState(step)
  return {
    from: useRead(name, { ...input, limit }, { keepsLast: true }),
    showMore: (
      <button type="button" class="plain more" onClick={() => setLimit(limit + step)}>
        Show more
      </button>
    )
  }
}

export interface RowsProps<A> {
  readonly from: UseQueryResult<Page<A>>
  readonly showMore?: ComponentChildren
  readonly empty?: ComponentChildren
  readonly rowClass?: string
  readonly children: (item: A) => ComponentChildren
}

export const Rows = <A extends { readonly id: string }>({
  from,
  showMore,
  empty,
  rowClass = "line",
  children
}: RowsProps<A>) => (
  <Loaded from={from}>
    {({ items, more }) =>
      items.length === 0 ? (
        empty
      ) : (
        <>
          <ul class="rows">
            {items.map((item) => (
              <li key={item.id} class={rowClass}>
                {children(item)}
              </li>
            ))}
          </ul>
          {more && showMore}
        </>
      )
    }
  </Loaded>
)
