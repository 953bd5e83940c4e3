import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { shownUrl } from "../../../schemas/chaotic/wire.js"
import { connect } from "../connect.js"
import { saveStoreKey } from "./bindings.js"
import { mergeObject } from "./jsonFile.js"
import { type Selection, selectTracker } from "./selection.js"

/** Without a key, forgets the saved one. */
export const saveApiKey = (selection: Selection, key: string | undefined) =>
  selection.kind === "local"
    ? saveStoreKey(selection.store, key)
    : mergeObject(selection.config.profile.path, { api_key: key })

/** The selected server, or the default one, as a stranger sees it: for logging in. */
export const openForLogin = Effect.gen(function* () {
  const selection = yield* selectTracker()
  if (selection.kind === "local") {
    return yield* new Refused({
      code: "local_store",
      message: `A local store has no login, and one is in use because ${selection.reason}.`,
      hint: "To switch this folder to a server, run: chaotic quickstart --url <url>. Or set CHAOTIC_API_URL."
    })
  }
  const { config } = selection
  if (config.isUrlFromRepository) {
    return yield* new Refused({
      code: "untrusted_url",
      message: `${config.localPath} names the server ${shownUrl(config.url)}, and a repository is not trusted with a password.`,
      hint: "If you trust that server, run chaotic config set-url with its URL first."
    })
  }
  const tracker = yield* connect({ ...selection, session: {} })
  return {
    tracker,
    /** Saves the token. A saved API key goes, since it would win over the token. */
    logIn: Effect.fnUntraced(function* (login: { readonly email: string; readonly password: string }) {
      const { access_token } = yield* tracker.call("accounts.logIn", login)
      yield* mergeObject(config.profile.path, { token: access_token, api_key: undefined })
    })
  }
})
