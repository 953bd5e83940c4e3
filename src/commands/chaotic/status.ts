import * as Effect from "effect/Effect"
import { isUnselected, type TrackerError } from "../../schemas/chaotic/errors.js"
import { dim, fields } from "../../schemas/view.js"
import { noTracker } from "../../services/chaotic/connect.js"
import { describeSelection } from "../../services/chaotic/settings/describe.js"
import { selectTracker } from "../../services/chaotic/settings/selection.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { waitingView } from "./ritual/views.js"

/** A part that cannot be fetched is reported, and is no reason for `status` to fail. */
const attempt = <A, R>(isWanted: boolean, fetch: Effect.Effect<A, TrackerError, R>) =>
  Effect.match(isWanted ? fetch : Effect.succeed(null), {
    onSuccess: (value: A | null) => ({ value, error: undefined }),
    onFailure: (error: TrackerError) => ({ value: null, error: isUnselected(error) ? undefined : error.message })
  })

export const status = command({
  summary: "Show which tracker is in use and why, and who you are to it",
  example: "chaotic status",
  run: () =>
    Effect.gen(function* () {
      const selection = yield* selectTracker()
      const { profile, config_path, local_config, tracker } = describeSelection(selection)
      const { session } = selection
      const authenticated = selection.kind === "local" || session.credential !== undefined
      const user = yield* attempt(authenticated, call("accounts.me", {}))
      const agent = yield* attempt(user.value?.is_agent === true, call("agents.get", { agent: user.value?.id ?? "" }))
      const team = yield* attempt(user.value !== null, call("teams.get", {}))
      const project = yield* attempt(user.value !== null, call("projects.get", {}))
      const waiting = yield* attempt(project.value !== null, call("attestations.waiting", {}))
      return {
        profile,
        config_path: tracker.kind === "local" ? config_path : local_config,
        tracker,
        authenticated,
        user: user.value,
        team_id: team.value?.id ?? session.team ?? null,
        team: team.value,
        project_id: project.value?.id ?? session.project ?? null,
        project: project.value,
        pending_approvals: waiting.value?.items,
        agent: agent.value ?? undefined,
        user_error: user.error,
        team_error: team.error,
        project_error: project.error
      }
    }),
  text: ({ tracker, user, team, project, ...rest }) =>
    tracker.kind === "none"
      ? [noTracker().message, dim(noTracker().hint ?? "")]
      : [
          fields({
            [tracker.kind === "local" ? "Store" : "Server"]: tracker.location,
            Because: tracker.reason,
            Profile: tracker.kind === "server" && rest.profile,
            You: user
              ? `${user.name} (${user.is_agent ? "agent" : user.email})`
              : (rest.user_error ?? "not logged in; run chaotic auth login"),
            Team: team
              ? `${team.name} (${team.key})`
              : user && (rest.team_error ?? "none; run chaotic team use <team>"),
            Project: project
              ? `${project.name} (${project.key})`
              : user && (rest.project_error ?? "none; run chaotic project use <key>")
          }),
          waitingView(rest.pending_approvals ?? [])
        ]
})
