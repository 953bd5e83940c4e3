import { cliCallbackOf } from "../../schemas/chaotic/pages.js"
import { call } from "../tracker/call.js"
import type { Reach } from "../tracker/place.js"
import { type Entries, Form } from "../ui/Form.js"
import { Select } from "../ui/fields.js"
import { Doorway } from "./Doorway.js"

export const BadCallback = () => (
  <Doorway title="This link cannot be used">
    <p>
      It would send a key somewhere other than this computer. Start again with <code>chaotic init --url</code>.
    </p>
  </Doorway>
)

/** Hands a new API key to the `chaotic init` that is listening on this machine. */
export const CliAuth = ({ me, teams, projects }: Reach) => {
  const query = new URLSearchParams(location.search)
  const callback = cliCallbackOf(query)
  if (callback === undefined) return <BadCallback />

  const answer = (values: Readonly<Record<string, string>>) => {
    callback.search = new URLSearchParams({ ...values, state: query.get("state") ?? "" }).toString()
    location.replace(callback)
  }
  const choices = teams.flatMap((team) => [
    ...projects
      .filter(({ team_id }) => team_id === team.id)
      .map(({ id, name }) => ({ id, name: `${team.name} / ${name}`, values: { team: team.id, project: id } })),
    { id: team.id, name: `${team.name} (no project)`, values: { team: team.id } }
  ])
  const connect = async ({ text }: Entries) => {
    const { key } = await call("accounts.createKey", { name: "Command line" })
    answer({ key, ...choices.find(({ id }) => id === text("place"))?.values })
  }

  return (
    <Doorway title="Connect the command line">
      <p>
        This gives the program listening at <code>{callback.host}</code> a key that acts as <strong>{me.name}</strong>.
        Go on only if you have just run <code>chaotic init</code>.
      </p>
      <Form action="Connect" submit={connect} cancel={() => answer({ error: "access_denied" })}>
        <Select label="Project" name="place" options={choices} />
      </Form>
    </Doorway>
  )
}
