import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isTrackerError, type TrackerError } from "../../../schemas/chaotic/errors.js"
import type { Issue } from "../../../schemas/chaotic/issues.js"
import type { View } from "../../../schemas/view.js"
import { failureView } from "../failureView.js"

interface Outcomes {
  readonly outcomes: ReadonlyArray<{ readonly issue: string; readonly outcome: Either.Either<Issue, TrackerError> }>
}

/** Does the same to several issues. One refusal does not stop the others. */
export const forEachIssue = <E, R>(
  issues: ReadonlyArray<string>,
  action: (issue: string) => Effect.Effect<Issue, E | TrackerError, R>
) =>
  Effect.forEach(issues, (issue) =>
    action(issue).pipe(
      Effect.map(Either.right),
      Effect.catchIf(isTrackerError, (refusal) => Effect.succeed(Either.left(refusal))),
      Effect.map((outcome) => ({ issue, outcome }))
    )
  ).pipe(Effect.map((outcomes): Outcomes => ({ outcomes })))

/** How the outcomes are shown: a result for each issue, and exit 1 if any was refused. */
export const perIssue = (success: (issue: Issue) => View, failure: string) => ({
  json: ({ outcomes, ...rest }: Outcomes) => ({
    ...rest,
    results: outcomes.map(({ issue, outcome }) =>
      Either.match(outcome, {
        onRight: ({ identifier, id }) => ({ identifier, id, success: true }),
        onLeft: ({ message, code, hint }) => ({ identifier: issue, success: false, error: message, code, hint })
      })
    )
  }),
  text: ({ outcomes }: Outcomes) =>
    outcomes.map(({ issue, outcome }) =>
      Either.match(outcome, {
        onRight: success,
        onLeft: ({ message, hint }) => failureView(`${failure} ${issue}`, message, hint)
      })
    ),
  exitCode: ({ outcomes }: Outcomes) => (outcomes.every(({ outcome }) => Either.isRight(outcome)) ? 0 : 1)
})
