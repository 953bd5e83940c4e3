/** The text with its Markdown code blanked, since a name in code mentions nobody and nothing. */
export const outsideCode = (text: string) =>
  text.replace(/(`{3,})[\s\S]*?(?:\1|$)/g, " ").replace(/``[^`]+``|`[^`]+`/g, " ")
