import { useEffect } from "preact/hooks"
import { useRoute } from "wouter-preact"
import { cliCallbackOf, pagePatterns } from "../schemas/chaotic/pages.js"
import { BadCallback, CliAuth } from "./entry/CliAuth.js"
import { FirstSteps } from "./entry/FirstSteps.js"
import { Invitation } from "./entry/Invitation.js"
import { Login } from "./entry/Login.js"
import { Workspace } from "./shell/Workspace.js"
import { useReach } from "./tracker/place.js"
import { queries } from "./tracker/queries.js"
import { useToken } from "./tracker/token.js"
import { Notices } from "./ui/Notices.js"
import { Loaded } from "./ui/states.js"

const LoggedIn = ({ isCliAuth }: { readonly isCliAuth: boolean }) => (
  <Loaded from={useReach()}>
    {(reach) => {
      if (isCliAuth && reach.teams.length > 0) return <CliAuth {...reach} />
      const [first] = reach.projects
      return first ? <Workspace reach={reach} fallback={first} /> : <FirstSteps team={reach.teams[0]} />
    }}
  </Loaded>
)

export const App = ({ linkFailure }: { readonly linkFailure: unknown }) => {
  const token = useToken()
  const [isCliAuth] = useRoute(pagePatterns.cliAuth)
  const invitation = useRoute(pagePatterns.invitation)[1]?.token
  // Nothing that one person read is shown to the next.
  useEffect(() => () => void queries.resetQueries(), [token])

  if (isCliAuth && !cliCallbackOf(new URLSearchParams(location.search))) return <BadCallback />
  if (token === null) return <Login invitation={invitation} linkFailure={linkFailure} />
  return <Notices>{invitation ? <Invitation token={invitation} /> : <LoggedIn isCliAuth={isCliAuth} />}</Notices>
}
