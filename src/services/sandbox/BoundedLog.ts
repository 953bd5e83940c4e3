/** Keeps the start and the end of any amount of output, in a fixed amount of memory. */
export const makeBoundedLog = (maxBytes: number) => {
  const half = Math.floor(maxBytes / 2)
  // Pages that are never written cost no memory.
  const [head, ring] = [Buffer.allocUnsafeSlow(half), Buffer.allocUnsafeSlow(half)]
  let total = 0
  const omittedBytes = () => Math.max(0, total - 2 * half)

  return {
    append: (chunk: Uint8Array) => {
      for (let rest = chunk; rest.length > 0; ) {
        const offset = total % half
        const piece = rest.subarray(0, half - offset)
        ;(total < half ? head : ring).set(piece, offset)
        total += piece.length
        rest = rest.subarray(piece.length)
      }
    },
    /** As much of the start as has come. It only ever grows, up to half of the bound. */
    head: () => head.subarray(0, Math.min(total, half)),
    isHeadFull: () => total > half,
    omittedBytes,
    text: () => {
      if (omittedBytes() === 0) return Buffer.concat([head, ring], total).toString()
      const tail = Buffer.concat([ring.subarray(total % half), ring.subarray(0, total % half)])
      return `${head}\n[${omittedBytes()} bytes left out]\n${tail}`
    }
  }
}

export type BoundedLog = ReturnType<typeof makeBoundedLog>
