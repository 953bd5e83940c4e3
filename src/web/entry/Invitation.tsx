import { Link, useLocation } from "wouter-preact"
import { pagePatterns } from "../../schemas/chaotic/pages.js"
import { call } from "../tracker/call.js"
import { useRead, useWrite } from "../tracker/queries.js"
import { saveToken } from "../tracker/token.js"
import { Form } from "../ui/Form.js"
import { Loaded } from "../ui/states.js"
import { Doorway } from "./Doorway.js"

export const Invitation = ({ token }: { readonly token: string }) => {
  const write = useWrite()
  const [, navigate] = useLocation()
  const accept = async () => {
    const { team_id } = await write("invitations.accept", { token })
    const [project] = (await call("projects.list", { team: team_id })).items
    navigate(project ? `/?project=${project.id}` : "/", { replace: true })
  }
  return (
    <Doorway title="Join the team">
      <Loaded from={useRead("accounts.me", {})}>
        {({ email }) => (
          <Form action="Accept the invitation" submit={accept}>
            <p>
              You are logged in as <strong>{email}</strong>.
            </p>
          </Form>
        )}
      </Loaded>
      <button type="button" class="plain" onClick={() => saveToken(null)}>
        Use another account
      </button>
      <Link class="centred" href={pagePatterns.home}>
        Not now
      </Link>
    </Doorway>
  )
}
