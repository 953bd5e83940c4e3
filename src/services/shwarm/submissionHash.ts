import { createHash } from "node:crypto"
import canonicalize from "canonicalize"

export const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex")

/** The SHA-256 of a submission's text and links in RFC 8785 form, exactly as the server gave them. */
export const submissionHash = ({
  text,
  links
}: {
  readonly text: string
  readonly links?: ReadonlyArray<object> | null
}) => sha256(canonicalize({ text, links: links ?? [] }) ?? "")
