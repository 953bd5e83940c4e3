import * as Schema from "effect/Schema"
import { Ref } from "./fields.js"
import { steps, write } from "./operation.js"

export const operations = {
  /** A code that logs one browser in as the caller's person, once. It is for whoever may make that person an API key. */
  create: write(
    () => ({}),
    () => Schema.Struct({ code: Schema.String, expires_at: Schema.String }),
    { returnsSecret: true }
  ),
  redeem: steps(
    () => ({ code: Ref }),
    () => Schema.Struct({ access_token: Schema.String, token_type: Schema.String }),
    { returnsSecret: true, isPublic: true }
  )
}
