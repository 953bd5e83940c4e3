import { createHash, createPrivateKey, randomBytes, sign } from "node:crypto"
import * as Redacted from "effect/Redacted"
import type { Key } from "../../schemas/shwarm/secrets.js"

/** What turns a bare Ed25519 seed into a PKCS #8 key. */
const pkcs8Prefix = Buffer.from("302e020100300506032b657004220420", "hex")

export const newNonce = () => randomBytes(16).toString("base64url")

/** An RFC 9421 signature over components, in order. `parameters` are already serialised, each after its `;`. */
export const signComponents = (key: Key, components: Readonly<Record<string, string>>, parameters: string) => {
  const input = `(${Object.keys(components)
    .map((name) => `"${name}"`)
    .join(" ")})${parameters}`
  const base = Object.entries({ ...components, "@signature-params": input })
    .map(([name, value]) => `"${name}": ${value}`)
    .join("\n")
  const der = Buffer.concat([pkcs8Prefix, Redacted.value(key.seed)])
  const signature = sign(null, Buffer.from(base), createPrivateKey({ key: der, format: "der", type: "pkcs8" }))
  return { base, input, signature: `:${signature.toString("base64")}:` }
}

/** The three headers that sign a request. `created` is in Unix seconds. */
export const signatureHeaders = (
  key: Key,
  request: { readonly method: string; readonly url: URL; readonly body?: string; readonly idempotencyKey?: string },
  { created, nonce }: { readonly created: number; readonly nonce: string }
) => {
  const { method, url, body = "", idempotencyKey } = request
  const digest = `sha-256=:${createHash("sha256").update(body).digest("base64")}:`
  const { input, signature } = signComponents(
    key,
    {
      "@method": method,
      "@authority": url.host,
      "@path": url.pathname,
      "@query": url.search || "?",
      "content-digest": digest,
      ...(idempotencyKey && { "idempotency-key": idempotencyKey })
    },
    `;created=${created};nonce="${nonce}";keyid="${key.keyid}";alg="ed25519";tag="shwarm"`
  )
  return { "content-digest": digest, "signature-input": `sig1=${input}`, signature: `sig1=${signature}` }
}
