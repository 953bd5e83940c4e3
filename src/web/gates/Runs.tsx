import type { Run } from "../../schemas/chaotic/attestations.js"
import { useGrowingList } from "../ui/Rows.js"
import { Loaded } from "../ui/states.js"
import { Ago } from "../ui/Time.js"

const OneRun = ({ run, isOpen }: { readonly run: Run; readonly isOpen: boolean }) => (
  <details open={isOpen}>
    <summary class="quiet">
      <span class={run.exit_code === 0 ? "tag good" : "tag bad"}>
        {run.exit_code === 0 ? "Passed" : `Failed with ${run.exit_code}`}
      </span>{" "}
      for {run.user_name}
      {run.git_commit && ` at ${run.git_commit.slice(0, 8)}`}
      {run.dirty && ", with uncommitted changes"}
      {run.voided_at && ", since voided"} · <Ago time={run.created_at} />
    </summary>
    {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
    <div class="log" tabIndex={0}>
      <pre>
        $ {run.run}
        {"\n"}
        {run.log ?? "(The log was not kept, since it held a credential.)"}
      </pre>
    </div>
  </details>
)

interface Props {
  readonly ritual: string
  readonly issue: string | undefined
  /** Shows the latest log without a click. */
  readonly isOpen: boolean
}

/** The runs of a checked ritual's command, latest first. */
export const Runs = ({ ritual, issue, isOpen }: Props) => {
  const { from, showMore } = useGrowingList("attestations.runs", { ritual, issue }, 2)
  return (
    <Loaded from={from}>
      {({ items, more }) => (
        <>
          {items.length === 0 && <p class="quiet">Its command has not been run yet.</p>}
          {items.map((run, index) => (
            <OneRun key={run.id} run={run} isOpen={isOpen && index === 0} />
          ))}
          {more && showMore}
        </>
      )}
    </Loaded>
  )
}
