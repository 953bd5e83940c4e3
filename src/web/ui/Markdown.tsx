import DOMPurify from "dompurify"
import { Marked } from "marked"
import { useLayoutEffect, useRef } from "preact/hooks"

/** Some Markdown takes far more than linear time to parse, so longer text is shown as it was typed. */
const maxCharacters = 100_000

const marked = new Marked({
  gfm: true,
  breaks: true,
  // HTML is not recognised at all, so it is shown as the text that it is.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: { checkbox: ({ checked }) => (checked ? "☑ " : "☐ ") },
  walkTokens: (token) => {
    // Fetching an image would tell its host who is reading.
    if (token.type === "image") Object.assign(token, { type: "link" })
    // The page has its own headings above these.
    if (token.type === "heading") token.depth = Math.min(6, token.depth + 1)
  }
})

const allowed = {
  ALLOWED_TAGS: "a blockquote br code del em h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul".split(
    " "
  ),
  ALLOWED_ATTR: ["href", "title", "start", "align"],
  RETURN_DOM_FRAGMENT: true as const
}

const asTyped = (text: string) => Object.assign(document.createElement("pre"), { textContent: text })

const rendered = (text: string) => {
  if (text.length > maxCharacters) return asTyped(text)
  try {
    return DOMPurify.sanitize(marked.parse(text, { async: false }), allowed) ?? asTyped(text)
  } catch {
    // Nesting too deep for the stack.
    return asTyped(text)
  }
}

export const Markdown = ({ text }: { readonly text: string }) => {
  const ref = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => ref.current?.replaceChildren(rendered(text)), [text])
  return <div class="markdown" ref={ref} />
}
