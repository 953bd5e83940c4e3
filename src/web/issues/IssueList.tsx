import { statuses } from "../../schemas/chaotic/enums.js"
import { Select } from "../ui/fields.js"
import { Page } from "../ui/Page.js"
import { Rows, useGrowingList } from "../ui/Rows.js"
import { Ago } from "../ui/Time.js"
import { useAddress } from "../ui/useAddress.js"
import { Who } from "../ui/Who.js"
import { Filter, Filters, listOf, NoIssues, useFilters } from "./Filters.js"
import { IssueLink, Mark, Tags } from "./marks.js"

const orders = [
  { id: "newest", name: "Newest first", input: { sort_by: "created" } },
  { id: "oldest", name: "Oldest first", input: { sort_by: "created", order: "asc" } },
  { id: "updated", name: "Last updated", input: { sort_by: "updated" } },
  { id: "priority", name: "By priority", input: { sort_by: "priority", order: "asc" } }
] as const

export const IssueList = () => {
  const { get, oneOf, set } = useAddress()
  const filters = { ...useFilters(), status: listOf(oneOf("status", statuses)) }
  const order = orders.find(({ id }) => id === get("sort")) ?? orders[0]
  const issues = useGrowingList("issues.list", { ...filters, ...order.input }, 50)
  return (
    <Page title="Issues">
      <Filters>
        <Filter name="status" none="Any status" options={statuses} />
        <Select label="Order" isBare options={orders} value={order.id} choose={(id) => set("sort", id)} />
      </Filters>
      <div class="panel">
        <Rows {...issues} empty={<NoIssues filters={filters} />}>
          {(issue) => (
            <>
              <IssueLink {...issue} />
              <div class="row">
                <Mark of={issue.priority} />
                <Tags issue={issue} />
                <Who name={issue.assignee_name} />
                <Ago time={issue.updated_at} />
              </div>
            </>
          )}
        </Rows>
      </div>
    </Page>
  )
}
