import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { NotConfigured, type TrackerError } from "../../schemas/chaotic/errors.js"
import { type Selection, type SelectOptions, selectTracker } from "./settings/selection.js"
import { Tracker } from "./Tracker.js"

/** Opens the selected tracker, loading only the code for that kind. */
export const connect = Effect.fnUntraced(function* (selection: Selection, options?: { readonly create: boolean }) {
  if (selection.kind === "local") {
    const { openEmbedded } = yield* Effect.promise(() => import("./embedded.js"))
    return yield* openEmbedded({ path: selection.store }, selection.session, options)
  }
  const { openServer } = yield* Effect.promise(() => import("./openServer.js"))
  return yield* openServer(selection.config.url, selection.session)
})

export const noTracker = () =>
  new NotConfigured({
    code: "no_tracker",
    message: "No tracker is set up here.",
    hint: "Run chaotic init to make a local one, or chaotic init --url <server> to join a team's."
  })

/** The tracker that the settings choose. It is opened by the first call, so a command that makes none opens nothing. */
export const openSelected = Effect.fnUntraced(function* (options?: SelectOptions) {
  const opening = selectTracker(options).pipe(
    Effect.filterOrFail(({ kind }) => kind !== "none", noTracker),
    Effect.flatMap(connect),
    Effect.mapError((error): TrackerError => {
      if (error._tag !== "FileError" && error._tag !== "UsageError") return error
      return new NotConfigured({ code: "bad_config", message: error.message, hint: error.hint })
    })
  )
  const context = yield* Effect.context<Effect.Effect.Context<typeof opening>>()
  // Only success is remembered, so that a long-lived caller recovers once the settings are mended.
  let opened: Tracker["Type"] | undefined
  const open = Effect.tap(Effect.provide(opening, context), (tracker) => {
    opened = tracker
  })
  const tracker = Effect.suspend(() => (opened ? Effect.succeed(opened) : open))
  return Tracker.of({
    call: (name, input, options) => Effect.flatMap(tracker, ({ call }) => call(name, input, options))
  })
})

export const layerSelected = (options?: SelectOptions) => Layer.scoped(Tracker, openSelected(options))
