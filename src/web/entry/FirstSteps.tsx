import type { Team } from "../../schemas/chaotic/teams.js"
import { useWrite } from "../tracker/queries.js"
import { saveToken } from "../tracker/token.js"
import { type Entries, Form } from "../ui/Form.js"
import { Input } from "../ui/fields.js"
import { Doorway } from "./Doorway.js"

/** For someone with no team, or whose team has no project. */
export const FirstSteps = ({ team }: { readonly team: Team | undefined }) => {
  const write = useWrite()
  const kind = team ? "project" : "team"
  const create = ({ text }: Entries) => {
    const fields = { name: text("name"), key: text("key").trim().toUpperCase() }
    return team ? write("projects.create", { ...fields, team: team.id }) : write("teams.create", fields)
  }
  return (
    <Doorway title={`Create your first ${kind}`}>
      <p>
        {team ? `${team.name} has no project yet.` : "To join a team that exists, open the link of your invitation."}
      </p>
      <Form key={kind} action={`Create ${kind}`} submit={create}>
        <Input label="Name" name="name" required autofocus />
        <Input label="Key" name="key" placeholder={team ? "APP, for issues such as APP-12" : "ENG"} required />
      </Form>
      <button type="button" class="plain" onClick={() => saveToken(null)}>
        Log out
      </button>
    </Doorway>
  )
}
