import { block, dim, styled, type View } from "../../schemas/view.js"

/** A failure's first line in red after its `heading`, then the rest of it, then its hint. */
export const failureView = (heading: string, message: string, hint: string | undefined): View => {
  const [first, ...rest] = message.split("\n")
  return [styled("red", `${heading}: ${first}`), rest.length > 0 && block(rest.join("\n")), hint?.split("\n").map(dim)]
}
