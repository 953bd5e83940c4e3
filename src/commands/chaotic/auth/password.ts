import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { readDatabaseUrl } from "../../../schemas/chaotic/storeLocation.js"
import { dim } from "../../../schemas/view.js"
import { Tracker } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"
import { Flag } from "../../kernel/Param.js"
import { done } from "../shared.js"
import { databaseUrlFlag } from "../storeFlags.js"

const openDatabase = Effect.fnUntraced(function* (url: Redacted.Redacted) {
  const { openEmbedded } = yield* Effect.promise(() => import("../../../services/chaotic/embedded.js"))
  return yield* openEmbedded(yield* readDatabaseUrl("--database-url", Redacted.value(url)), { asOwner: true })
})

export const setPassword = command({
  summary: "Set your password; on a local store, the owner's or anyone's",
  example: "chaotic auth set-password --email ada@example.com --password -",
  params: {
    password: Flag.secret("--password", "New password").prompted(),
    current: Flag.secret("--current-password", "The present one, which a server asks for"),
    email: Flag.text("--email", "The address to log in with, which a local store's owner starts without"),
    user: Flag.text("--user", "On a local store, the address of the person whose password this is"),
    databaseUrl: databaseUrlFlag
  },
  run: ({ password, current, databaseUrl, ...who }) =>
    Effect.gen(function* () {
      const tracker = databaseUrl ? yield* openDatabase(databaseUrl) : yield* Tracker
      return yield* tracker.call("accounts.setPassword", {
        ...who,
        password: Redacted.value(password),
        current_password: current && Redacted.value(current)
      })
    }),
  text: ({ email }, { user }) => [
    done("Set", `the password of ${email}`),
    user !== undefined && dim("If that is another person's account, their own API keys are revoked."),
    dim(`Earlier logins have ended. To log in to the server: chaotic auth login --email ${email}`)
  ]
})
