import * as Redacted from "effect/Redacted"
import { shownUrl } from "../../../schemas/chaotic/wire.js"
import type { Selection } from "./selection.js"

/** As much of an API key as lists of keys show. */
export const keyPrefix = (key: string) => key.slice(0, Math.min(11, key.length / 4))

/** What can safely be shown of a selection. */
export const describeSelection = (selection: Selection) => {
  const { kind, reason, session } = selection
  const config = selection.kind === "local" ? undefined : selection.config
  const location = selection.kind === "local" ? selection.store : shownUrl(selection.config.url)
  const apiKey = config ? config.apiKey : session.credential && Redacted.value(session.credential)
  return {
    tracker: { kind, location: kind === "none" ? null : location, reason },
    profile: config?.profile.name ?? null,
    config_path: config?.profile.path ?? selection.binding.path,
    api_url: config ? location : null,
    local_config: config?.localPath ?? null,
    has_token: config?.token !== undefined,
    has_api_key: apiKey !== undefined,
    key_prefix: apiKey === undefined ? null : keyPrefix(apiKey),
    team_id: session.team ?? null,
    project_id: session.project ?? null
  }
}
