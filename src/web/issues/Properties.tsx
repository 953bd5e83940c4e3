import { X } from "lucide-preact"
import type { InputOf } from "../../schemas/chaotic/contract.js"
import { issueTypes, priorities, statuses } from "../../schemas/chaotic/enums.js"
import type { Issue } from "../../schemas/chaotic/issues.js"
import { usePeople } from "../tracker/place.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { Select } from "../ui/fields.js"
import { ActionButton, useAttempt } from "../ui/Notices.js"
import { Panel } from "../ui/Page.js"
import { span, useNow } from "../ui/Time.js"
import { counted } from "../ui/words.js"

const enumFields = [
  { field: "status", label: "Status", options: statuses },
  { field: "priority", label: "Priority", options: priorities },
  { field: "issue_type", label: "Type", options: issueTypes }
] as const

/** Each choice is saved as it is made, provided that the field still has the value that was shown. */
export const Properties = ({ issue }: { readonly issue: Issue }) => {
  const write = useWrite()
  const attempt = useAttempt()
  const now = useNow()
  const edit = (changes: Omit<InputOf<"issues.update">, "issue">) =>
    write("issues.update", { issue: issue.id, ...changes })
  const { assignee_id, sprint_id, lease_expires_at, estimate, due_date } = issue

  const people = usePeople().filter(({ id }) => id !== assignee_id)
  const assignee = assignee_id ? [{ id: assignee_id, name: issue.assignee_name ?? "Unknown" }] : []
  const sprints = useRead("sprints.list", { project: issue.project_id }).data?.items ?? []
  const labels = useRead("labels.list", {}).data?.items ?? []
  const otherLabels = labels.filter(({ id }) => !issue.labels.some((label) => label.id === id))

  return (
    <Panel title="Properties">
      <div class="properties padded">
        {enumFields.map(({ field, ...props }) => (
          <Select
            key={field}
            {...props}
            value={issue[field]}
            choose={(value) => attempt(edit({ [field]: value, expected: { [field]: issue[field] } }))}
          />
        ))}
        <Select
          label="Assignee"
          none="Nobody"
          options={[...assignee, ...people].toSorted((a, b) => a.name.localeCompare(b.name))}
          value={assignee_id}
          choose={(id) => attempt(edit({ assignee: id || null, expected: { assignee_id } }))}
        />
        {sprints.length > 0 && (
          <Select
            label="Sprint"
            none="None"
            options={sprints.filter(({ id, status }) => status !== "completed" || id === sprint_id)}
            value={sprint_id}
            choose={(id) => attempt(edit({ sprint: id || null, expected: { sprint_id } }))}
          />
        )}
        {otherLabels.length > 0 && (
          <Select
            label="Add a label"
            none="Choose…"
            options={otherLabels}
            choose={(id) => attempt(edit({ add_labels: [id] }))}
          />
        )}
        <dl>
          {issue.labels.length > 0 && (
            <>
              <dt>Labels</dt>
              <dd class="row">
                {issue.labels.map(({ id, name, color }) => (
                  <span key={id} class="tag dotted" style={{ "--dot": color }}>
                    {name}
                    <ActionButton
                      class="plain"
                      label={`Remove the label ${name}`}
                      run={() => edit({ remove_labels: [id] })}
                    >
                      <X size={12} />
                    </ActionButton>
                  </span>
                ))}
              </dd>
            </>
          )}
          <dt>Estimate</dt>
          <dd>{estimate === null ? "None" : counted(estimate, "point")}</dd>
          {due_date && (
            <>
              <dt>Due</dt>
              <dd>{due_date.slice(0, 10)}</dd>
            </>
          )}
          {lease_expires_at && (
            <>
              <dt>Claim</dt>
              <dd>Ends in {span(Date.parse(lease_expires_at) - now)}</dd>
            </>
          )}
        </dl>
      </div>
    </Panel>
  )
}
