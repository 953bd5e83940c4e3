import * as Effect from "effect/Effect"
import type { User } from "../../../schemas/chaotic/accounts.js"
import { fields } from "../../../schemas/view.js"
import { describeSelection } from "../../../services/chaotic/settings/describe.js"
import { selectTracker } from "../../../services/chaotic/settings/selection.js"
import { call } from "../../../services/chaotic/Tracker.js"
import { command } from "../../kernel/Command.js"

const userFields = (user: User) => ({
  Name: user.name,
  Email: !user.is_agent && user.email,
  "Agent of": user.parent_user_name,
  Id: user.id
})

export const me = command({
  summary: "Show who you are to the tracker",
  example: "chaotic me",
  run: () => call("accounts.me", {}),
  text: (user) => fields(userFields(user))
})

export const whoami = command({
  summary: "Show who you are, and which key and profile make it so",
  example: "chaotic whoami",
  run: () =>
    Effect.zipWith(call("accounts.me", {}), Effect.map(selectTracker(), describeSelection), (user, settings) => {
      const { key_prefix, profile, config_path } = settings
      return { ...user, key_prefix, profile, config_path }
    }),
  text: (me) =>
    fields({
      ...userFields(me),
      "API key": me.key_prefix && `${me.key_prefix}…`,
      Profile: me.profile,
      Settings: me.config_path
    })
})
