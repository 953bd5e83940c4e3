/** The text over and over, for about this many bytes, without ever holding them. */
export function* repeated(text: string, bytes: number) {
  const chunk = Buffer.from(text.repeat(Math.ceil(65_536 / text.length)))
  for (let sent = 0; sent < bytes; sent += chunk.length) yield chunk
}

export const endless = (text: string) => repeated(text, Number.POSITIVE_INFINITY)

export const filled = (piece: string, characters = 5_000_000) => piece.repeat(characters / piece.length)

/** JSON, and so YAML, of arrays this many levels deep. */
export const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels)
