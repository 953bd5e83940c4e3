import * as Effect from "effect/Effect"
import { Refused } from "../../schemas/chaotic/errors.js"
import { webUrlOf } from "../../schemas/chaotic/wire.js"
import { openInBrowser } from "../../services/Browser.js"
import { describeSelection } from "../../services/chaotic/settings/describe.js"
import { selectTracker } from "../../services/chaotic/settings/selection.js"

/** Opens the server's page of one thing. `instead` is the command that shows it without a server. */
export const openPage = Effect.fnUntraced(function* (kind: "issue" | "document", name: string, instead: string) {
  const { api_url } = describeSelection(yield* selectTracker())
  if (api_url === null) {
    const hint = `See it with: ${instead}`
    return yield* new Refused({ code: "local_store", message: "A local store has no web page.", hint })
  }
  const url = `${webUrlOf(api_url)}/${kind}/${encodeURIComponent(name)}`
  return { url, opened: yield* openInBrowser(url) }
})
