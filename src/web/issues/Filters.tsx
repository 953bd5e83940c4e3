import { ListPlus, SearchX } from "lucide-preact"
import type { ComponentChildren } from "preact"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import { issueTypes, priorities } from "../../schemas/chaotic/enums.js"
import { usePeople } from "../tracker/place.js"
import { useRead } from "../tracker/queries.js"
import { type Option, Select } from "../ui/fields.js"
import { Search } from "../ui/Search.js"
import { Empty } from "../ui/states.js"
import { useAddress } from "../ui/useAddress.js"

export const listOf = <A,>(value: A | undefined) => (value === undefined ? undefined : [value])

/** The filters in the address, as `issues.list` takes them. */
export const useFilters = () => {
  const { get, oneOf } = useAddress()
  return {
    search: get("q")?.trim() || undefined,
    assignee: get("assignee"),
    priority: listOf(oneOf("priority", priorities)),
    issue_type: oneOf("type", issueTypes),
    label: listOf(get("label"))
  } satisfies InputOf<"issues.list">
}

const isFiltered = (filters: object) => Object.values(filters).some((value) => value !== undefined)

interface FilterProps {
  readonly name: string
  readonly none: string
  readonly options: ReadonlyArray<Option>
}

export const Filter = ({ name, ...props }: FilterProps) => {
  const { get, set } = useAddress()
  return <Select label={`Filter by ${name}`} isBare value={get(name)} choose={(value) => set(name, value)} {...props} />
}

export const Filters = ({ children }: { readonly children?: ComponentChildren }) => {
  const labels = useRead("labels.list", {}).data?.items.map(({ name }) => ({ id: name, name })) ?? []
  return (
    <search class="filters">
      <Search label="Search issues" />
      <Filter name="assignee" none="Anyone" options={["me", "unassigned", ...usePeople()]} />
      <Filter name="priority" none="Any priority" options={priorities.toReversed()} />
      <Filter name="type" none="Any type" options={issueTypes} />
      {labels.length > 0 && <Filter name="label" none="Any label" options={labels} />}
      {children}
    </search>
  )
}

export const NoIssues = ({ filters }: { readonly filters: object }) => {
  const { clear } = useAddress()
  return isFiltered(filters) ? (
    <Empty icon={SearchX} title="No issue matches">
      <button type="button" onClick={clear}>
        Clear the filters
      </button>
    </Empty>
  ) : (
    <Empty icon={ListPlus} title="No issues yet">
      Press <kbd>c</kbd> to write one, or have an agent run <code>chaotic issue create</code>.
    </Empty>
  )
}
