import * as Effect from "effect/Effect"
import { readApiUrl, shownUrl } from "../../schemas/chaotic/wire.js"
import { fields } from "../../schemas/view.js"
import { describeSelection } from "../../services/chaotic/settings/describe.js"
import { mergeObject } from "../../services/chaotic/settings/jsonFile.js"
import { activeProfile } from "../../services/chaotic/settings/profiles.js"
import { selectTracker } from "../../services/chaotic/settings/selection.js"
import { command } from "../kernel/Command.js"
import { Arg } from "../kernel/Param.js"
import { done } from "./shared.js"
import { commands } from "./tree.js"

const show = command({
  summary: "Show the settings that apply here, without contacting anything",
  example: "chaotic config show",
  run: () => Effect.map(selectTracker(), describeSelection),
  text: (settings) =>
    fields({
      Store: settings.tracker.kind === "local" && settings.tracker.location,
      "API URL": settings.api_url,
      Profile: settings.profile,
      File: settings.config_path,
      "Local file": settings.local_config,
      Token: settings.has_token && "set",
      "API key": settings.key_prefix && `${settings.key_prefix}…`,
      Team: settings.team_id,
      Project: settings.project_id
    })
})

const setUrl = command({
  summary: "Save the server's URL in the active profile",
  example: "chaotic config set-url https://tracker.example.com",
  params: { url: Arg.custom("url", "The server", "URL", readApiUrl) },
  run: ({ url }) =>
    Effect.gen(function* () {
      const profile = yield* activeProfile
      yield* mergeObject(profile.path, { api_url: url })
      const { api_url: inUse, tracker } = describeSelection(yield* selectTracker())
      const api_url = shownUrl(url)
      return { api_url, profile: profile.name, overridden_because: inUse === api_url ? undefined : tracker.reason }
    }),
  text: ({ api_url }) => done("Saved", api_url),
  remark: ({ overridden_because: why }) =>
    why && `Commands here still use another tracker, because ${why}. To switch this folder: chaotic init --url <url>`
})

export const config = commands({ summary: "Show and change settings", children: { show, "set-url": setUrl } })
