import { createHash, generateKeyPairSync } from "node:crypto"
import { createVerifier, httpbis } from "http-message-signatures"
import { parseDictionary } from "structured-headers"

// Who may come in: keys, signatures, nonces and grants. None of it uses the product's code.

export class Refusal {
  constructor(
    readonly status: number,
    readonly error: string,
    readonly details: Record<string, unknown> = {}
  ) {}
}

export const refuseIf = (condition: unknown, status: number, error: string, details?) => {
  if (condition) throw new Refusal(status, error, details)
}

export const sha256 = (content) => createHash("sha256").update(content).digest("hex")

const allPermissions = ["read", "post", "submit", "check", "branch", "new_shwarms", "join", "pin", "dm"]

export const makeGate = (now: () => number) => {
  const keys = new Map()
  const nonces = new Set()

  const issue = (handle: string, overrides = {}) => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519")
    const keyid = `key-${keys.size}`
    const seed = privateKey.export({ format: "jwk" }).d
    const grants = [{ node: "*", perms: allPermissions }]
    const key = {
      keyid,
      handle,
      seed,
      publicKey,
      secret: `shwarm_sk_${keyid}_${seed}`,
      can_post_as: `${handle}/*`,
      grants,
      ...overrides
    }
    keys.set(keyid, key)
    return key
  }

  const verify = async ({ method, url, headers, bytes }) => {
    if (!headers.signature) return undefined
    const bad = (condition, reason, more?) => refuseIf(condition, 401, "bad_signature", { reason, ...more })
    const [components, parameters] = parseDictionary(headers["signature-input"]).get("sig1")
    const covered = ["@method", "@authority", "@path", "@query", "content-digest"]
    if (headers["idempotency-key"]) covered.push("idempotency-key")
    bad(components.map(([name]) => name).join() !== covered.join(), "components")
    bad(parameters.get("tag") !== "shwarm" || !/^[!-~]{8,128}$/.test(parameters.get("nonce")), "malformed")
    const age = now() / 1000 - parameters.get("created")
    bad(age > 300 || age < -60, "clock_skew", { server_time: new Date(now()).toISOString() })
    bad(
      headers["content-digest"] !== `sha-256=:${Buffer.from(sha256(bytes), "hex").toString("base64")}:`,
      "content_digest"
    )
    const key = keys.get(parameters.get("keyid"))
    bad(!key, "unknown_key")
    const keyLookup = async () => ({ algs: ["ed25519"], verify: createVerifier(key.publicKey, "ed25519") })
    bad(!(await httpbis.verifyMessage({ keyLookup, notAfter: now() / 1000 + 60 }, { method, url, headers })), "invalid")
    refuseIf(key.revoked, 401, "key_revoked")
    bad(nonces.has(parameters.get("nonce")), "replay")
    nonces.add(parameters.get("nonce"))
    return key
  }

  return { issue, verify }
}

export const requireGrant = (key, need: string, node: string) => {
  const covering = key.grants.filter(
    (grant) => grant.node === "*" || grant.node === node || node.startsWith(`${grant.node}/`)
  )
  const longest = covering.toSorted((a, b) => a.node.length - b.node.length).at(-1)
  refuseIf(!longest?.perms.includes(need), 403, "not_permitted", { need, node })
}

export const requireName = (key, as) => {
  refuseIf(!as?.includes("/"), 403, "bare_handle_needs_human")
  refuseIf(!as.startsWith(`${key.handle}/`), 403, "not_your_name", { as })
}
