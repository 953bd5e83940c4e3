import { Bot } from "lucide-preact"
import { usePlace } from "../tracker/place.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { ConfirmButton } from "../ui/Dialog.js"
import type { Entries } from "../ui/Form.js"
import { Input } from "../ui/fields.js"
import { Empty } from "../ui/states.js"
import { Who } from "../ui/Who.js"
import { MintButton } from "./MintButton.js"
import { Roster } from "./Roster.js"

export const Agents = () => {
  const write = useWrite()
  const { project, projects } = usePlace()
  const mint = async ({ text, checked }: Entries) =>
    (await write("agents.create", { name: text("name"), project_only: checked("project_only") })).api_key
  return (
    <Roster
      title="Agents"
      from={useRead("agents.list", {})}
      empty={
        <Empty icon={Bot} title="No agents yet">
          One appears here the first time it runs <code>chaotic</code> with <code>CHAOTIC_AGENT</code> set.
        </Empty>
      }
      actions={
        <MintButton title="New agent" secret="The agent's key, for CHAOTIC_API_KEY" mint={mint}>
          <Input label="Name" name="name" required autofocus />
          <Input label={`Confine it to ${project.name}`} name="project_only" type="checkbox" />
        </MintButton>
      }
    >
      {({ id, name, parent_user_name, agent_project_id }) => (
        <>
          <div class="row">
            <Who name={name} />
            <span class="quiet">works for {parent_user_name}</span>
            {agent_project_id && (
              <span class="tag">Only {projects.find(({ id }) => id === agent_project_id)?.key}</span>
            )}
          </div>
          <ConfirmButton verb="Delete" what={name} run={() => write("agents.delete", { agent: id })}>
            Its keys stop working and its unfinished issues are freed.
          </ConfirmButton>
        </>
      )}
    </Roster>
  )
}
