import { ChartLine } from "lucide-preact"
import type { Project } from "../../schemas/chaotic/projects.js"
import type { Sprint } from "../../schemas/chaotic/sprints.js"
import { useActiveSprint, usePlace } from "../tracker/place.js"
import { useWrite } from "../tracker/queries.js"
import { ConfirmButton, DialogButton } from "../ui/Dialog.js"
import { EditForm } from "../ui/EditForm.js"
import { Input, Select } from "../ui/fields.js"
import { ActionButton } from "../ui/Notices.js"
import { Panel } from "../ui/Page.js"
import { Empty, Loaded } from "../ui/states.js"
import { counted } from "../ui/words.js"

const points = (budget: number | null) => (budget === null ? "Unlimited" : counted(budget, "point"))

const BudgetInput = ({
  value,
  ...props
}: {
  readonly label: string
  readonly name: string
  readonly value: number | null
}) => <Input {...props} type="number" placeholder="Unlimited" defaultValue={String(value ?? "")} autofocus />

const CurrentSprint = ({ sprint }: { readonly sprint: Sprint }) => {
  const write = useWrite()
  const actions = (
    <>
      <ConfirmButton verb="Close" what={sprint.name} run={() => write("sprints.close", { sprint: sprint.id })}>
        Its unfinished issues move to the next sprint, which starts once this one's rituals are done.
      </ConfirmButton>
      <DialogButton button="Edit" label={`Edit ${sprint.name}`} title={`Edit ${sprint.name}`}>
        {(close) => (
          <EditForm
            of={sprint}
            read={({ text, number }) => ({ name: text("name"), budget: number("budget") })}
            save={(edit) => write("sprints.update", { sprint: sprint.id, ...edit })}
            done={close}
          >
            {({ name, budget }) => (
              <>
                <BudgetInput label="Budget, in points" name="budget" value={budget} />
                <Input label="Name" name="name" defaultValue={name} required />
              </>
            )}
          </EditForm>
        )}
      </DialogButton>
    </>
  )
  return (
    <Panel title={sprint.name} actions={actions}>
      <dl class="facts padded">
        <dt>Budget</dt>
        <dd>{points(sprint.budget)}</dd>
        <dt>Spent</dt>
        <dd>{points(sprint.points_spent)}</dd>
      </dl>
    </Panel>
  )
}

const handlings = [
  { id: "default_one_point", name: "Costs one point" },
  { id: "block_until_estimated", name: "Cannot be closed" }
] as const

const switches = [
  ["require_estimate_on_claim", "Agents need an estimate to start"],
  ["human_rituals_required", "People also do the rituals"]
] as const

const ProjectRules = ({ project }: { readonly project: Project }) => {
  const write = useWrite()
  const edit = (
    <DialogButton button="Edit" label="Edit the project's rules" title="Edit the project's rules">
      {(close) => (
        <EditForm
          of={project}
          read={({ text, number, checked }) => ({
            default_sprint_budget: number("budget"),
            unestimated_handling: handlings.find(({ id }) => id === text("handling"))?.id,
            ...Object.fromEntries(switches.map(([field]) => [field, checked(field)]))
          })}
          save={(edit) => write("projects.update", edit)}
          done={close}
        >
          {(original) => (
            <>
              <BudgetInput label="Budget of new sprints" name="budget" value={original.default_sprint_budget} />
              <Select
                label="An issue with no estimate"
                name="handling"
                options={handlings}
                value={original.unestimated_handling}
              />
              {switches.map(([field, label]) => (
                <Input key={field} label={label} name={field} type="checkbox" defaultChecked={original[field]} />
              ))}
            </>
          )}
        </EditForm>
      )}
    </DialogButton>
  )
  return (
    <Panel title="The project's rules" actions={edit}>
      <dl class="facts padded">
        <dt>Budget of new sprints</dt>
        <dd>{points(project.default_sprint_budget)}</dd>
        <dt>An issue with no estimate</dt>
        <dd>{handlings.find(({ id }) => id === project.unestimated_handling)?.name}</dd>
        {switches.map(([field, label]) => [
          <dt key={field}>{label}</dt>,
          <dd key={label}>{project[field] ? "Yes" : "No"}</dd>
        ])}
      </dl>
    </Panel>
  )
}

export const Budget = () => {
  const write = useWrite()
  return (
    <>
      <Loaded from={useActiveSprint()}>
        {({ items: [sprint] }) =>
          sprint ? (
            <CurrentSprint key={sprint.id} sprint={sprint} />
          ) : (
            <Panel title="Sprint">
              <Empty icon={ChartLine} title="No sprint has started">
                <ActionButton class="primary" run={() => write("sprints.get", { sprint: "current" })}>
                  Start a sprint
                </ActionButton>
              </Empty>
            </Panel>
          )
        }
      </Loaded>
      <ProjectRules project={usePlace().project} />
    </>
  )
}
