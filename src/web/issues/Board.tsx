import { useState } from "preact/hooks"
import { Link } from "wouter-preact"
import { isClosed, type Status, statuses } from "../../schemas/chaotic/enums.js"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { issuePath } from "../../schemas/chaotic/pages.js"
import { useWrite } from "../tracker/queries.js"
import { Select } from "../ui/fields.js"
import { useAttempt } from "../ui/Notices.js"
import { Page } from "../ui/Page.js"
import { useGrowingList } from "../ui/Rows.js"
import { Loaded } from "../ui/states.js"
import { Who } from "../ui/Who.js"
import { label } from "../ui/words.js"
import { Filters, useFilters } from "./Filters.js"
import { Mark, Tags } from "./marks.js"

interface Moving {
  readonly dragged: Issue | undefined
  readonly drag: (issue: Issue | undefined) => void
  readonly move: (issue: Issue, status: Status | undefined) => Promise<unknown>
}

const Card = ({ issue, drag, move }: Moving & { readonly issue: Issue }) => (
  <li class="card" draggable onDragStart={() => drag(issue)} onDragEnd={() => drag(undefined)}>
    <div class="row">
      <span class="identifier">{issue.identifier}</span>
      <Mark of={issue.priority} />
      <Select
        label={`Status of ${issue.identifier}`}
        isBare
        options={statuses}
        value={issue.status}
        choose={(value) =>
          move(
            issue,
            statuses.find((status) => status === value)
          )
        }
      />
    </div>
    <Link href={issuePath(issue.identifier)} draggable={false}>
      {issue.title}
    </Link>
    <div class="row">
      <Tags issue={issue} />
      <Who name={issue.assignee_name} />
    </div>
  </li>
)

/** Each column reads one page along an index, so the board opens as quickly however many issues there are. */
const Column = ({ status, ...moving }: Moving & { readonly status: Status }) => {
  const order = isClosed(status) ? ({ sort_by: "updated" } as const) : ({ sort_by: "priority", order: "asc" } as const)
  const { from: page, showMore } = useGrowingList("issues.list", { ...useFilters(), ...order, status: [status] }, 20)
  const arriving = moving.dragged?.status === status ? undefined : moving.dragged
  return (
    <section
      class={arriving ? "column takes-drop" : "column"}
      aria-label={label(status)}
      onDragOver={(event) => arriving && event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault()
        if (arriving) moving.move(arriving, status)
        moving.drag(undefined)
      }}
    >
      <header class="row">
        <Mark of={status} />
        <h2>{label(status)}</h2>
        {page.data && <span class="count">{`${page.data.items.length}${page.data.more ? "+" : ""}`}</span>}
      </header>
      <Loaded from={page}>
        {({ items, more }) => (
          <>
            <ul>
              {items.map((issue) => (
                <Card key={issue.id} issue={issue} {...moving} />
              ))}
            </ul>
            {items.length === 0 && <p class="quiet centred padded">No issues</p>}
            {more && showMore}
          </>
        )}
      </Loaded>
    </section>
  )
}

export const Board = () => {
  const write = useWrite()
  const attempt = useAttempt()
  const [dragged, drag] = useState<Issue>()
  const move: Moving["move"] = (issue, status) =>
    attempt(write("issues.update", { issue: issue.id, status, expected: { status: issue.status } }))
  return (
    <Page title="Board">
      <Filters />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="board" tabIndex={0}>
        {statuses.map((status) => (
          <Column key={status} {...{ status, dragged, drag, move }} />
        ))}
      </div>
    </Page>
  )
}
