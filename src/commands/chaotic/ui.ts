import * as Effect from "effect/Effect"
import { call } from "../../services/chaotic/Tracker.js"
import { streamingCommand } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { showPage } from "./showPage.js"

export const ui = streamingCommand({
  summary: "Open the current project in the browser, logged in, serving a local store if need be",
  example: "chaotic ui",
  params: {
    port: Flag.integer("--port", "Serve a local store on this port (default: a free one)", { min: 0, max: 65_535 }),
    noBrowser: Flag.boolean("--no-browser", "Only print the login link")
  },
  streams: false,
  endsOnSignal: true,
  run: (options) =>
    call("projects.get", {}).pipe(
      Effect.map(({ id }) => `/?project=${id}`),
      // The page can choose a project, or make the first.
      Effect.catchIf(
        ({ code }) => code === "no_project" || code === "no_team",
        () => Effect.succeed("/")
      ),
      Effect.flatMap((path) => showPage(path, { ...options, isLoginAskedFor: true }))
    )
})
