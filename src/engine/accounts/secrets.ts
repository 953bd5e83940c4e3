import { createHash, randomBytes, scrypt, timingSafeEqual } from "node:crypto"
import * as Effect from "effect/Effect"

/** Random secrets need no slow hash: there is nothing to guess. */
export const sha256 = (text: string) => createHash("sha256").update(text).digest("hex")

export const randomSecret = (encoding: "hex" | "base64url") => randomBytes(32).toString(encoding)

// One of OWASP's equivalent scrypt settings, chosen for its small memory (32 MiB).
const cost = { N: 2 ** 15, r: 8, p: 3 }

/** Runs on the thread pool. */
const derive = (password: string, salt: string, { N, r, p }: typeof cost) =>
  Effect.async<Buffer>((resume) =>
    scrypt(password.normalize("NFKC"), salt, 32, { N, r, p, maxmem: 256 * N * r }, (error, hash) =>
      resume(error ? Effect.die(error) : Effect.succeed(hash))
    )
  )

export const hashPassword = (password: string) => {
  const salt = randomBytes(16).toString("hex")
  return Effect.map(derive(password, salt, cost), (hash) =>
    ["scrypt", cost.N, cost.r, cost.p, salt, hash.toString("hex")].join("$")
  )
}

/** The original server's hashes, which an import brings along. */
export const isBcrypt = (hash: string) => hash.startsWith("$2")

/** Runs on the thread pool. As in the original, only the first 72 bytes count. */
export const matchesBcrypt = (secret: string, hash: string) =>
  Effect.promise(async () => (await import("bcrypt")).compare(Buffer.from(secret).subarray(0, 72), hash))

/** Takes as long for an account that has no password, or does not exist, as for one that does. */
export const verifyPassword = (password: string, stored: string | null | undefined) => {
  if (!stored) return Effect.as(hashPassword(password), false)
  if (isBcrypt(stored)) return matchesBcrypt(password, stored)
  const [, N, r, p, salt = "", hash = ""] = stored.split("$")
  return Effect.map(derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), (derived) =>
    timingSafeEqual(derived, Buffer.from(hash, "hex"))
  )
}
