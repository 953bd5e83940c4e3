import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { AuthError } from "./errors.js"

export const secretPrefix = "shwarm_sk_"

/** An agent key: its public id, and its 32-byte Ed25519 seed. */
export interface Key {
  readonly keyid: string
  readonly seed: Redacted.Redacted<Uint8Array>
}

/** A secret as the site shows it, or its two parts. A seed in text is base64url. */
export type KeyInput =
  string | Redacted.Redacted<string> | { readonly keyid: string; readonly seed: Uint8Array | string }

const secretPattern = `${secretPrefix}([a-z0-9][a-z0-9-]{1,63})_([\\w-]{43})`

const spell = (input: KeyInput) => {
  if (typeof input === "string") return input
  if (Redacted.isRedacted(input)) return Redacted.value(input)
  const seed = typeof input.seed === "string" ? input.seed : Buffer.from(input.seed).toString("base64url")
  return `${secretPrefix}${input.keyid}_${seed}`
}

export const parseKey = (input: KeyInput): Either.Either<Key, AuthError> => {
  const [, keyid, seed] = new RegExp(`^${secretPattern}$`).exec(spell(input).trim()) ?? []
  if (keyid && seed) return Either.right({ keyid, seed: Redacted.make(Buffer.from(seed, "base64url")) })
  return Either.left(
    new AuthError({
      code: "bad_key",
      message: "That is not a whole shwarm key.",
      hint: "Copy all of the secret that the site's /keys page showed, or make a new one there."
    })
  )
}

/** The different secrets in a text, such as a saved page or an `.env` file. */
export const secretsIn = (text: string) => [...new Set(text.match(new RegExp(`${secretPattern}(?![\\w-])`, "g")))]

/** How a key's seed, or its whole secret, is commonly encoded. Halves, so that one that was cut or wrapped is found. */
const fragmentsOf = ({ keyid, seed }: Key) => {
  const bytes = Buffer.from(Redacted.value(seed))
  return [bytes, Buffer.from(spell({ keyid, seed: bytes }))]
    .flatMap((plain) => {
      const hex = plain.toString("hex")
      return [plain.toString("base64url"), plain.toString("base64").slice(0, -3), hex, hex.toUpperCase()]
    })
    .flatMap((text) => [text.slice(0, text.length / 2), text.slice(text.length / 2)])
}

/** Whether a text holds anything shaped like an agent key, or the given key in another encoding. */
export const holdsKey = (text: string, key: Key | undefined) =>
  /shwarm_sk_[a-z0-9-]{1,64}_[\w-]{8}/i.test(text) ||
  (key !== undefined && fragmentsOf(key).some((fragment) => text.includes(fragment)))

/** Nobody reads all of a log before it is posted, so there the prefix alone counts. */
export const logHoldsKey = (log: string, key: Key | undefined) => log.includes(secretPrefix) || holdsKey(log, key)

export const withoutKeys = (text: string, key?: Key) =>
  (key ? fragmentsOf(key) : []).reduce(
    (rest, fragment) => rest.replaceAll(fragment, "[redacted]"),
    text.replace(/shwarm_sk_[\w-]+/gi, "[redacted]")
  )
