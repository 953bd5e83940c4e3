/** A pattern that looks for the closing fence itself would take quadratic time on long runs of backticks. */
const outsideFences = (text: string) => {
  let openFence = 0
  const kept = text.split(/(`{3,})/).map((part, index) => {
    if (index % 2 === 0) return openFence === 0 ? part : ""
    if (openFence === 0) openFence = part.length
    else if (part.length >= openFence) openFence = 0
    return " "
  })
  return kept.join("")
}

/** The text with its Markdown code blanked, since a name in code mentions nobody and nothing. */
export const outsideCode = (text: string) => outsideFences(text).replace(/``[^`]+``|`[^`]+`/g, " ")
