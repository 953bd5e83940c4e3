import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Unavailable } from "../../schemas/chaotic/errors.js"
import { typeWords } from "../../schemas/chaotic/eventTypes.js"
import { call } from "../../services/chaotic/Tracker.js"
import { graceMillis, watch } from "../../services/chaotic/watch.js"
import {
  count,
  flag,
  jsonTool,
  limit,
  maybe,
  maybeText,
  project,
  projectIn,
  type TeamField,
  wrapped
} from "./fields.js"

/** Clients give up on a call after a minute, unless they are told otherwise. */
const maxWaitSeconds = 50

export const activityTools = (team: TeamField) => ({
  activity_recent: jsonTool({
    description: "List the team's latest events, newest first.",
    readOnly: true,
    input: Schema.Struct({ limit: limit(20, 200), project: maybeText("Only this project's"), ...team }),
    run: (input) => Effect.map(call("events.list", input), wrapped("activities"))
  }),

  await_event: jsonTool({
    description:
      "Wait for someone else's next event on an issue, or else in a project. The event is null on a timeout. " +
      "Pass the result's cursor as since in the next call, and no event is missed.",
    readOnly: true,
    input: Schema.Struct({
      identifier: maybeText("The issue"),
      project,
      types: maybe(Schema.Array(Schema.Literal(...typeWords))),
      since: maybeText("A cursor; now by default"),
      include_self: flag,
      timeout_seconds: count(0, maxWaitSeconds, 30),
      ...team
    }),
    run: ({ identifier, project, team, types, since, include_self, timeout_seconds }) =>
      Effect.gen(function* () {
        const deadline = (yield* Clock.currentTimeMillis) + timeout_seconds * 1000
        const { events, progress } = yield* watch(
          identifier === undefined
            ? { kind: "project", name: yield* projectIn(team, project), since }
            : { kind: "issue", name: identifier, since },
          { types, includeSelf: include_self, deadline }
        )
        return { event: Option.getOrNull(yield* Stream.runHead(events)), cursor: progress.cursor }
      }).pipe(
        Effect.timeoutFail({
          duration: timeout_seconds * 1000 + graceMillis,
          onTimeout: () =>
            new Unavailable({
              code: "timeout",
              message: "The tracker did not answer in time.",
              hint: "Call again with the same since."
            })
        })
      )
  }),

  project_list: jsonTool({
    description: "List the team's projects.",
    readOnly: true,
    input: Schema.Struct(team),
    run: (input) => Effect.map(call("projects.list", input), wrapped("projects"))
  })
})
